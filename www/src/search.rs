//! Search over all that was said and uploaded.
//!
//! Passages that hold every word come first, newest first. After them comes what the engine would recall
//! for the same words, which finds other forms of them and the talk around them.

use wengu::{Id, Memory, Role};

use crate::chat;
use crate::course::catalog;
use crate::prelude::*;

const RELATED: usize = 8;
/// The characters shown on each side of a match.
const AROUND: usize = 70;

#[derive(Clone)]
struct Hit {
    course: Course,
    source: Id,
    page: Option<usize>,
    /// Who said it, or the document's name.
    origin: String,
    time: i64,
    /// The text before the match, the match, and the text after it.
    excerpt: [String; 3],
}

pub fn page(course: Course) -> AnyView {
    let (query, everywhere) = (RwSignal::new(String::new()), RwSignal::new(false));
    let courses = RwSignal::new(vec![course]);
    let widen = move || {
        everywhere.update(|everywhere| *everywhere = !*everywhere);
        spawn_local(async move {
            let mut all = Vec::new();
            for entry in catalog::list() {
                all.push(catalog::open(&entry.id).await);
            }
            courses.try_set(all);
        });
    };
    let results = ui::live(move || {
        let query = query.get();
        if query.is_empty() {
            return ui::nothing();
        }
        let courses = if everywhere.get() { courses.get() } else { vec![course] };
        let hits: Vec<Hit> =
            courses.into_iter().flat_map(|it| it.read(|memory| search(it, memory, &query))).collect();
        let (count, hits) = (hits.len(), StoredValue::new(hits));
        let keys = move || (0..count).map(|index| index.to_string()).collect();
        let draw = move |index: &str| row(hits.read_value()[index.parse().unwrap_or(0)].clone(), course);
        ui::paged(30, keys, t!("Nothing was found.", "没有找到。"), draw)
    });
    browser::focus(".line-form input");
    let hint = t!("Anything that was said or uploaded", "说过的话、上传的资料都能搜");
    vec![
        ui::line_form(t!("Search for", "搜索内容"), hint, t!("Search", "搜索"), move |text| {
            query.set(text.into())
        }),
        ui::group(
            "row",
            vec![ui::toggle(
                Some(Icon::Check),
                t!("In all courses", "所有课程"),
                "quiet small solve",
                move || everywhere.get(),
                widen,
            )],
        ),
        results,
    ]
    .into_any()
}

fn search(course: Course, memory: &Memory, query: &str) -> Vec<Hit> {
    let words: Vec<String> = query.split_whitespace().map(fold).collect();
    let speaker = |role| if role == Role::User { t!("You", "你") } else { t!("Tutor", "导师") }.to_owned();
    let mut hits = Vec::new();
    for turn in memory.turns().rev() {
        if let Some(excerpt) = excerpt(&turn.content, &words) {
            hits.push(Hit {
                course,
                source: turn.id,
                page: None,
                origin: speaker(turn.role),
                time: turn.time,
                excerpt,
            });
        }
    }
    for document in memory.documents() {
        for page in 1..=document.pages {
            if let Some(excerpt) = memory.page(&document.id, page).and_then(|text| excerpt(&text, &words)) {
                let (source, origin) = (document.id.clone(), document.name.clone());
                hits.push(Hit { course, source, page: Some(page), origin, time: document.time, excerpt });
            }
        }
    }
    for passage in memory.recall(query, browser::now(), RELATED) {
        let page = passage.page.map(|page| page as usize);
        if !hits.iter().any(|hit| hit.source == passage.source && hit.page == page) {
            let origin = passage.document.or(passage.role.map(speaker)).unwrap_or_default();
            let origin = tf!("Related · {origin}", "相关 · {origin}");
            let excerpt = [ui::clip(&passage.text, 2 * AROUND), String::new(), String::new()];
            hits.push(Hit { course, source: passage.source, page, origin, time: passage.time, excerpt });
        }
    }
    hits
}

/// Lower case, except where that would change a letter's length: places in the result are places in `text`.
fn fold(text: &str) -> String {
    let lower = |c: char| c.to_lowercase().next().filter(|it| it.len_utf8() == c.len_utf8()).unwrap_or(c);
    text.chars().map(lower).collect()
}

/// The surroundings of the first word, if `text` has all the words.
fn excerpt(text: &str, words: &[String]) -> Option<[String; 3]> {
    let folded = fold(text);
    let first = words.first().filter(|_| words.iter().all(|word| folded.contains(word)))?;
    let start = folded.find(first)?;
    let (before, end) = (&text[..start], start + first.len());
    let before = match before.char_indices().nth_back(AROUND) {
        Some((from, _)) => format!("…{}", &before[from..]),
        None => before.into(),
    };
    Some([before, text[start..end].into(), ui::clip(&text[end..], AROUND)])
}

fn row(hit: Hit, current: Course) -> AnyView {
    let Hit { course, source, page, origin, time, excerpt: [before, found, after] } = hit;
    let mut caption = match page {
        Some(page) => tf!("{origin}, page {page}", "{origin} 第 {page} 页"),
        None => format!("{origin} · {}", browser::date_time(time)),
    };
    if course != current {
        caption = format!("{} · {caption}", course.title());
    }
    let open = move |_| {
        let source = source.clone();
        spawn_local(async move {
            catalog::enter(&course.id()).await;
            match page {
                Some(page) => route::go(&format!("documents/{page}/{source}")),
                None => chat::show_turn(course, &source),
            }
        });
    };
    view! {
        <button type="button" class="hit" on:click=open>
            {ui::span("muted small", &caption)}
            <span>{before}<mark>{found}</mark>{after}</span>
        </button>
    }
    .into_any()
}
