//! What is sent of a document when a question points at it, and shares no words with it.

use crate::chat::{Chat, assert_holds};

fn add(chat: &mut Chat, name: &str, pages: &[&str]) {
    let pages: Vec<_> = pages.iter().map(|&page| page.to_owned()).collect();
    _ = chat.memory.add_document(name, &pages, chat.now).unwrap();
}

fn book(chat: &mut Chat) {
    let page = |number| format!("Leaf L{number}x tells of tides. {}", "The sea comes and goes. ".repeat(30));
    let pages: Vec<_> = (1..=120).map(page).collect();
    add(chat, "book.pdf", &pages.iter().map(String::as_str).collect::<Vec<_>>());
}

const TEST: [&str; 2] = ["Springs\nSteel bends a little.", "Beyond 240 N it stays bent."];
const ESSAY: [&str; 1] = ["My summer\nWe drove north. Rain fell all week."];

#[test]
fn a_document_that_was_just_added_goes_whole_whatever_is_asked() {
    let mut chat = Chat::of(&["Hello", "Hello."]);
    add(&mut chat, "essay.docx", &ESSAY);
    assert_holds(&chat.prompt("Any feedback on this?", 1000), &["[essay.docx p.1]: My summer"], &[]);
    chat.play(&["Any feedback on this?", "It is vivid."]);
    assert_holds(&chat.prompt("What is a prime?", 1000), &[], &["[essay.docx"]);
    assert_holds(&chat.prompt("帮我总结一下这份资料", 1000), &["[essay.docx p.1]: My summer"], &[]);
}

#[test]
fn the_documents_that_are_named_go_and_no_others() {
    let mut chat = Chat::of(&[]);
    add(&mut chat, "test.pdf", &TEST);
    add(&mut chat, "essay.docx", &ESSAY);
    add(&mut chat, "cords.txt", &["Cords\nRubber snaps at 90 N."]);
    chat.play(&["Hello", "Hello."]);
    let (test, essay, cords) = ("[test.pdf p.2]: Beyond 240 N", "[essay.docx", "[cords.txt");
    assert_holds(&chat.prompt("Summarize test.pdf", 1000), &[test], &[essay, cords]);
    assert_holds(&chat.prompt("请比较 test.pdf 和 essay.docx 这两份资料", 1000), &[test, essay], &[cords]);
    assert_holds(&chat.prompt("I have a test soon", 1000), &[], &[test]);
}

#[test]
fn a_page_is_an_address() {
    let mut chat = Chat::of(&[]);
    book(&mut chat);
    add(&mut chat, "essay.docx", &ESSAY);
    for question in ["Explain page 57 of book.pdf", "book 第五十七页讲了什么", "pages 56-57 of the book?"]
    {
        assert_holds(&chat.prompt(question, 1500), &["[book.pdf p.57]: Leaf L57x"], &["L58x", "[essay.docx"]);
    }
}

#[test]
fn a_questions_number_is_an_address() {
    let mut chat = Chat::of(&[]);
    let filler = "这一行只是很长的说明文字。".repeat(200);
    let second = format!("1．已知集合甲与乙，求交集。\nA. 空集\n1.5 是小数。\nB. 全集\n2．{filler}");
    add(&mut chat, "paper.pdf", &[&filler, &second, "Question 3\nFind the shaded area."]);
    chat.play(&["你好", "你好。"]);
    assert_holds(&chat.prompt("第1题怎么做", 1000), &["已知集合甲与乙", "B. 全集"], &[]);
    assert_holds(&chat.prompt("help with question 3", 1000), &["shaded area"], &[]);
}

#[test]
fn a_document_that_does_not_fit_is_sampled_from_end_to_end() {
    let mut chat = Chat::of(&[]);
    book(&mut chat);
    let prompt = chat.prompt("Summarize book.pdf", 3000);
    for third in [1..=40, 41..=80, 81..=120] {
        assert!(third.into_iter().any(|page| prompt.contains(&format!("[book.pdf p.{page}]"))), "{prompt}");
    }
}
