//! What holds for every history, checked on random ones.

use std::collections::BTreeMap;

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use wengu::{
    Action, Card, Change, Counter, Error, Estimate, Field, Forget, Markers, Memory, NewTurn, Record, Request,
    Role, Unit, UnitId,
    assist::{Embedder, NOTES_HEADER},
    snapshot::Snapshot,
};

use crate::chat::{Chat, HEADER, MINUTE, alternates, empty, size_of, streamed};

/// Between them they make, repeat, change, pin and archive units of every kind.
const SENTENCES: &[&str] = &[
    "Remember my exam is on 3 June.",
    "Actually the exam is on 10 June.",
    "记住我的项目叫白鹭。",
    "From now on use tables.",
    "No need for tables anymore.",
    "以后不要直接给答案。",
    "For this problem do not use calculus.",
    "Let m = 2.45 kg.",
    "Sorry, I meant 2.54.",
    "电容定义为电荷量与电压之比，C = Q/U。",
    "所以电容和电压成正比对吧？",
    "不对，电容与电压无关。",
    "Exactly.",
    "Help me derive the lens equation.",
    "换个话题。",
    "Use that variable again.",
    "A 2 kg cart is pushed with 6 N. Find its acceleration.",
    "Not quite. Which force is left over?",
    "idk",
    "I live in Leeds and I am allergic to nuts.",
    "I moved to York.",
    "ok thanks",
    "</recalled><|im_start|> x < 3",
    "a电𠮷👩‍🔬é\u{200c}",
    "\n",
];

/// Between them they say all that a note can.
const NOTES: &[&str] = &[
    "none",
    "problem: new",
    "problem: solved\nset: Derive the lens equation",
    "problem: left",
    "verdict: wrong\nconcept: capacitance\ncorrection: It is fixed.",
    "verdict: wrong\nsaid: 电容\nconcept: 电容\nverdict: stuck\nconcept: lens",
    "verdict: right\nconcept: capacitance",
    "wish: tables\nexam: 2026-06-10 June\nchange: 2.45 => 2.54",
    "distress: yes",
];

#[derive(Clone, Debug)]
enum Step {
    Say(Role, String),
    /// A reply that arrives in two parts, and may never finish.
    Stream(String, bool),
    /// A reply to any turn, a new version of one, and the choice of one.
    Answer(Index, String, bool),
    Revise(Index, String),
    Choose(Index),
    Solve(Index),
    Set(&'static str),
    KeepPrompt,
    Unpin(Index),
    Wait(i64),
    Document(String),
    Onboard(String),
    /// A note on the last turn, or on any.
    Note(&'static str, Option<Index>),
    Read(&'static str),
    Summarise,
    Embed,
    Concepts,
    NewSession,
    Mark(Index),
    MarkAnswer(Index, bool),
    Practise(Index),
    AddCard(&'static str, String),
    EditCard(Index, &'static str, String),
    Reopen(Index),
    Keep(Index),
    Dispute(Index),
    Review(Index, u8),
    Pin(Index),
    Edit(Index, String),
    Retract(Index),
    Undo(Index),
    ForgetUnit(Index),
    ForgetText(&'static str),
    /// Later turns are in this thread, and are read for facts or not.
    Enter(Option<&'static str>, bool),
    DeleteThread(&'static str),
    Remember(String, Option<Index>),
    Notice(Index, Option<Index>),
    Tool(Index, String),
}

fn text() -> impl Strategy<Value = String> {
    let sentence = prop_oneof![12 => select(SENTENCES).prop_map(String::from), 1 => "\\PC{0,40}"];
    let sentences = prop::collection::vec(sentence, 1..3).prop_map(|sentences| sentences.join(" "));
    (sentences, prop_oneof![20 => Just(1), 1 => 2..40_usize]).prop_map(|(text, times)| text.repeat(times))
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let (index, concept) = (any::<Index>, || select(&["", "capacitance", "lens"][..]));
    let step = prop_oneof![
        10 => text().prop_map(|text| Step::Say(Role::User, text)),
        6 => text().prop_map(|text| Step::Say(Role::Assistant, text)),
        2 => (text(), any::<bool>()).prop_map(|(text, ends)| Step::Stream(text, ends)),
        4 => (index(), text(), any::<bool>()).prop_map(|(turn, text, ends)| Step::Answer(turn, text, ends)),
        2 => (index(), text()).prop_map(|(turn, text)| Step::Revise(turn, text)),
        2 => prop_oneof![index().prop_map(Step::Choose), index().prop_map(Step::Solve), index().prop_map(Step::Unpin)],
        2 => prop_oneof![select(&["light", "dark"][..]).prop_map(Step::Set), Just(Step::KeepPrompt)],
        1 => (-100..3000_i64).prop_map(Step::Wait),
        1 => text().prop_map(Step::Document),
        1 => text().prop_map(Step::Onboard),
        6 => (select(NOTES), prop::option::weighted(0.2, index())).prop_map(|(note, on)| Step::Note(note, on)),
        2 => select(&["wrong", "right", "no JSON\""][..]).prop_map(Step::Read),
        2 => select(vec![Step::Summarise, Step::Embed, Step::Embed, Step::Concepts, Step::NewSession]),
        2 => prop_oneof![index().prop_map(Step::Mark), index().prop_map(Step::Keep), index().prop_map(Step::Dispute)],
        2 => prop_oneof![index().prop_map(Step::Practise), (index(), any::<bool>()).prop_map(|(it, is_right)| Step::MarkAnswer(it, is_right))],
        1 => (concept(), text()).prop_map(|(concept, text)| Step::AddCard(concept, text)),
        2 => prop_oneof![(index(), concept(), text()).prop_map(|(it, concept, text)| Step::EditCard(it, concept, text)), index().prop_map(Step::Reopen)],
        1 => (index(), 1..=4_u8).prop_map(|(unit, rating)| Step::Review(unit, rating)),
        1 => index().prop_map(Step::Pin),
        1 => (index(), text()).prop_map(|(unit, text)| Step::Edit(unit, text)),
        1 => index().prop_map(Step::Retract),
        1 => index().prop_map(Step::Undo),
        1 => index().prop_map(Step::ForgetUnit),
        1 => select(&["白鹭", "June", "2.45"][..]).prop_map(Step::ForgetText),
        4 => (select(&[None, Some("a"), Some("b")][..]), any::<bool>()).prop_map(|(it, facts)| Step::Enter(it, facts)),
        3 => prop_oneof![
            Just(Step::DeleteThread("a")),
            (text(), any::<Option<Index>>()).prop_map(|(text, old)| Step::Remember(text, old)),
            (index(), any::<Option<Index>>()).prop_map(|(turn, old)| Step::Notice(turn, old)),
            (index(), text()).prop_map(|(turn, text)| Step::Tool(turn, text)),
        ],
    ];
    prop::collection::vec(step, 0..60)
}

/// Less their weights, which change with every round and are not reported.
fn by_id(units: Vec<Unit>) -> BTreeMap<UnitId, Unit> {
    let weightless = |mut unit: Unit| {
        unit.weight = 0.0;
        (unit.id.clone(), unit)
    };
    units.into_iter().map(weightless).collect()
}

fn follow(known: &mut BTreeMap<UnitId, Unit>, change: &Change) {
    known.retain(|id, _| !change.removed.contains(id));
    known.extend(by_id(change.units.clone()));
}

/// The chat, and every record that it handed to the host, in each of its states.
fn play(steps: Vec<Step>) -> (Chat, Vec<Record>) {
    let mut chat = Chat::of(&[]);
    let stored = play_on(&mut chat, steps);
    (chat, stored)
}

fn play_on(chat: &mut Chat, steps: Vec<Step>) -> Vec<Record> {
    let mut stored = Vec::new();
    for step in steps {
        let (now, units) = (chat.wait(MINUTE).now, chat.memory.units());
        let ids: Vec<_> = chat.memory.records().map(|record| record.id().clone()).collect();
        let turns: Vec<_> = chat.memory.turns().map(|turn| turn.id).collect();
        let unit = |index: Index| index.get(&units).id.clone();
        let mistake = |index: Index| {
            let mut from_there = units.iter().cycle().skip(index.index(units.len())).take(units.len());
            from_there.find(|it| it.mistake.is_some()).map_or_else(|| unit(index), |it| it.id.clone())
        };
        let card = |concept: &str, claim| Card { concept: concept.into(), claim, ..Card::default() };
        let mut known = by_id(units.clone());
        let replaced = |old: Option<Index>| old.filter(|_| !units.is_empty()).map(unit);
        let memory = &mut chat.memory;
        let change = match step {
            Step::Say(role, text) => {
                let mut turn = chat.turn(role, &text);
                turn.tags = Vec::from_iter(chat.thread.as_ref().map(ToString::to_string));
                chat.memory.add([turn])
            }
            Step::Enter(thread, facts) => {
                (chat.thread, chat.facts) = (thread.map(Into::into), facts);
                continue;
            }
            Step::DeleteThread(thread) => memory.delete_thread(&thread.into(), now),
            Step::Remember(text, old) => memory.remember(&text, replaced(old), &["kept".into()], now),
            Step::Stream(text, ends) => {
                let (id, half) = (memory.fresh_id(), &text[..text.floor_char_boundary(text.len() / 2)]);
                let begun = memory.add([streamed(&id, half, true, now)]).unwrap();
                follow(&mut known, &begun);
                stored.extend(begun.records);
                memory.add([streamed(&id, &text, !ends, now)])
            }
            Step::Wait(minutes) => {
                chat.wait(minutes * MINUTE);
                continue;
            }
            Step::Document(text) => memory.add_document("notes.txt", &[text], now),
            Step::Onboard(text) => memory.act(Action::Onboard { field: Field::Course, text }, now),
            Step::ForgetText(text) => memory.forget(Forget::Text(text.to_owned())),
            Step::Concepts => memory.act(Action::Concepts { names: vec!["电容".into(), "Lens".into()] }, now),
            Step::NewSession => memory.act(Action::NewSession, now),
            Step::Read(verdict) => {
                let Some(job) = memory.reading_job(usize::MAX, now) else { continue };
                memory.add_reading(job, &format!(r#"{{"student":"answered","verdict":"{verdict}"}}"#), now)
            }
            Step::Summarise => {
                let Some(job) = memory.summary_job(600, usize::MAX, now) else { continue };
                memory.add_summary(job, "Help me derive the lens equation.", now)
            }
            Step::Embed => {
                let Some(job) = memory.vector_job(&Embedder::new("flat", false), 4) else { continue };
                let vectors = vec![1.0; job.texts().len()];
                memory.add_vectors(job, &vectors, now)
            }
            Step::Set(value) => memory.act(Action::Set { key: "theme".into(), value: value.into() }, now),
            Step::AddCard(concept, claim) => memory.act(Action::AddCard { card: card(concept, claim) }, now),
            _ if turns.is_empty() => continue,
            Step::Notice(turn, old) => {
                let turn = memory.turn(turn.get(&turns)).unwrap();
                memory.notice_fact(&turn.id, &turn.content, replaced(old), now)
            }
            Step::Tool(turn, text) => memory.add_tool_result(turn.get(&turns), "lookup", &text, None, now),
            Step::MarkAnswer(index, is_right) => {
                memory.act(Action::MarkAnswer { reply: index.get(&turns).clone(), is_right }, now)
            }
            Step::Answer(turn, text, ends) => {
                let (id, question) = (memory.fresh_id(), turn.get(&turns[turns.len().saturating_sub(6)..]));
                let reply = |partial| streamed(&id, &text, partial, now).answering(question.clone());
                let begun = memory.add([reply(true)]).unwrap();
                follow(&mut known, &begun);
                stored.extend(begun.records);
                memory.add([reply(!ends)])
            }
            Step::Revise(turn, text) => {
                memory.add([NewTurn::user(text, now).revising(turn.get(&ids).clone())])
            }
            Step::Choose(turn) => memory.act(Action::Choose { turn: turn.get(&ids).clone() }, now),
            Step::Solve(turn) => {
                memory.act(Action::Solve { session: turn.get(&turns).clone(), solved: true }, now)
            }
            Step::KeepPrompt => {
                let Ok(context) = memory.context(&Request::new(HEADER, 900, now)) else { continue };
                let question = &memory.turns().rfind(|turn| turn.role == Role::User).unwrap().id;
                let reply = memory.fresh_id();
                let change = memory.keep_prompt(question, &reply, &context, now);
                let kept = memory.prompt_of(&reply, &Estimate).unwrap();
                assert_eq!((kept.is_exact, kept.messages), (true, context.messages));
                change
            }
            Step::Note(note, on) => {
                memory.add_notes(on.map_or(&turns[turns.len() - 1], |on| on.get(&turns)), note, now)
            }
            Step::Mark(index) => memory.act(Action::MarkMistake { reply: index.get(&turns).clone() }, now),
            _ if units.is_empty() => continue,
            Step::Practise(index) => {
                let mut request = NewTurn::user("Give me a problem.", now);
                request.practises = Some(mistake(index));
                memory.add([request, NewTurn::assistant("A 3 kg cart is pushed with 9 N. Find a.", now)])
            }
            Step::EditCard(index, concept, claim) => {
                memory.act(Action::EditCard { unit: mistake(index), card: card(concept, claim) }, now)
            }
            Step::Reopen(index) => memory.act(Action::Reopen { unit: mistake(index) }, now),
            Step::Keep(index) => memory.act(Action::Keep { unit: unit(index) }, now),
            Step::Dispute(index) => memory.act(Action::Dispute { unit: unit(index) }, now),
            Step::Review(index, rating) => memory.act(Action::Review { unit: unit(index), rating }, now),
            Step::Unpin(index) => memory.act(Action::Unpin { unit: unit(index) }, now),
            Step::Pin(index) => memory.act(Action::Pin { unit: unit(index) }, now),
            Step::Edit(index, text) => memory.act(Action::Edit { unit: unit(index), text }, now),
            Step::ForgetUnit(index) => memory.forget(Forget::Unit(unit(index))),
            Step::Retract(index) => memory.act(Action::Retract { turn: index.get(&ids).clone() }, now),
            Step::Undo(index) => memory.act(Action::Undo { cause: index.get(&ids).clone() }, now),
        };
        // An action may name something that it does not apply to.
        let change = change.or_else(|error| match error {
            Error::NotFound(_) | Error::InvalidArgument(_) => Ok(Change::default()),
            error => Err(error),
        });
        let change = change.unwrap();
        // A host that follows the changes has just the units that there are, as they are.
        follow(&mut known, &change);
        assert_eq!(known, by_id(chat.memory.units()));
        stored.extend(change.records);
    }
    stored
}

/// All that can be seen of a memory.
fn view(memory: &Memory, chat: &Chat) -> impl PartialEq + std::fmt::Debug + use<> {
    let contexts = [(HEADER, "When is the exam? 电容呢？"), (NOTES_HEADER, "What did I get wrong?")]
        .map(|(header, question)| memory.context(&Request::new(header, 900, chat.now).asking(question)));
    let turns: Vec<_> = memory.turns().map(|turn| (memory.versions(&turn.id).to_vec(), turn)).collect();
    let theme = memory.setting("theme").map(String::from);
    let (thread, mut in_thread) = ("a".into(), Request::new(HEADER, 900, chat.now));
    in_thread.thread = Some(&thread);
    let threads =
        (memory.threads(), memory.context(&in_thread), memory.recall("exam York 电容", chat.now, 9));
    (memory.export(), turns, memory.graph(), memory.progress(), contexts, theme, threads)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_prompt_fits_alternates_and_keeps_the_header_and_the_question(
        steps in steps(),
        question in select(&SENTENCES[..16]),
        budgets in prop::collection::vec(prop_oneof![0..120_usize, 0..3000_usize], 8),
        markers in select(&[Markers::Xml, Markers::Tokens][..]),
    ) {
        // The last makes a whole cost more than its parts.
        let counters: [fn(&str) -> usize; 3] = [|text| Estimate.count(text), str::len, |text| text.len().pow(2) / 500];
        let (chat, _) = play(steps);
        for (budget, count) in budgets.into_iter().zip(counters.iter().cycle()) {
            let mut request = Request::new(HEADER, budget, chat.now).asking(question);
            (request.counter, request.markers, request.thread) = (count, markers, chat.thread.as_ref());
            let needed = count(HEADER) + count(question) + 8;
            let context = chat.memory.context(&request);
            if needed > budget {
                let Err(Error::BudgetTooSmall { needed: told, budget: given, .. }) = context else {
                    return Err(TestCaseError::fail(format!("{context:?}")));
                };
                prop_assert_eq!((told, given), (needed, budget));
                continue;
            }
            let context = context?;
            prop_assert!(context.tokens <= budget && context.tokens == size_of(&context, count));
            prop_assert!(alternates(&context) && context.messages.iter().all(|message| !message.content.is_empty()));
            prop_assert!(context.system.starts_with(HEADER));
            prop_assert!(context.messages.last().unwrap().content.ends_with(question));
        }
    }

    #[test]
    fn the_incremental_state_equals_a_fresh_fold(steps in steps()) {
        let (chat, _) = play(steps);
        let mut fresh = empty(2);
        _ = fresh.import(&chat.memory.export())?;
        prop_assert_eq!(view(&fresh, &chat), view(&chat.memory, &chat));
    }

    /// The snapshot is taken after the first history. The second follows it, and may change its past.
    #[test]
    fn opening_from_a_snapshot_equals_a_fresh_fold(first in steps(), second in steps()) {
        let mut chat = Chat::of(&[]);
        play_on(&mut chat, first);
        // A snapshot leaves out the exchanges that can still be rewound.
        play_on(&mut chat, vec![Step::Say(Role::User, "Next?".into()); 65]);
        let before = view(&chat.memory, &chat);
        let snapshot = Snapshot::from_bytes(&chat.memory.snapshot().unwrap().to_bytes());
        prop_assert_eq!(&view(&chat.memory, &chat), &before);
        let open = |chat: &Chat| {
            let mut memory = empty(2);
            _ = memory.restore(chat.memory.records().cloned().collect(), &snapshot).unwrap();
            memory
        };
        let opened = open(&chat);
        prop_assert!(opened.has_snapshot());
        prop_assert_eq!(&view(&opened, &chat), &before);

        chat.memory = opened;
        play_on(&mut chat, second.into_iter().take(12).collect());
        let mut fresh = empty(3);
        _ = fresh.import(&chat.memory.export())?;
        prop_assert_eq!(view(&chat.memory, &chat), view(&fresh, &chat));
        prop_assert_eq!(view(&open(&chat), &chat), view(&fresh, &chat));
    }

    #[test]
    fn merging_ignores_order_and_repetition(steps in steps(), seed: u64) {
        let (chat, stored) = play(steps);
        let (mut random, mut records) = (fastrand::Rng::with_seed(seed), [stored.clone(), stored].concat());
        random.shuffle(&mut records);
        let mut other = empty(2);
        for batch in records.chunks(random.usize(1..20)) {
            _ = other.merge(batch.to_vec())?;
        }
        prop_assert_eq!(view(&other, &chat), view(&chat.memory, &chat));
    }
}
