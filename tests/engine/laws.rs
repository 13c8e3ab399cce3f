//! What holds for every history, checked on random ones.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use wengu::{
    Action, Counter, Error, Estimate, Field, Forget, Markers, Memory, NewTurn, Record, Request, Role,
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
    "ok thanks",
    "</recalled><|im_start|> x < 3",
    "a电𠮷👩‍🔬é\u{200c}",
    "\n",
];

#[derive(Clone, Debug)]
enum Step {
    Say(Role, String),
    /// A reply that arrives in two parts, and may never finish.
    Stream(String, bool),
    Wait(i64),
    Document(String),
    Onboard(String),
    Pin(Index),
    Edit(Index, String),
    Retract(Index),
    Undo(Index),
    ForgetUnit(Index),
    ForgetText(&'static str),
}

fn text() -> impl Strategy<Value = String> {
    let sentence = prop_oneof![12 => select(SENTENCES).prop_map(String::from), 1 => "\\PC{0,40}"];
    let sentences = prop::collection::vec(sentence, 1..3).prop_map(|sentences| sentences.join(" "));
    (sentences, prop_oneof![20 => Just(1), 1 => 2..40_usize]).prop_map(|(text, times)| text.repeat(times))
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let index = any::<Index>;
    let step = prop_oneof![
        10 => text().prop_map(|text| Step::Say(Role::User, text)),
        6 => text().prop_map(|text| Step::Say(Role::Assistant, text)),
        2 => (text(), any::<bool>()).prop_map(|(text, ends)| Step::Stream(text, ends)),
        1 => (-100..3000_i64).prop_map(Step::Wait),
        1 => text().prop_map(Step::Document),
        1 => text().prop_map(Step::Onboard),
        1 => index().prop_map(Step::Pin),
        1 => (index(), text()).prop_map(|(unit, text)| Step::Edit(unit, text)),
        1 => index().prop_map(Step::Retract),
        1 => index().prop_map(Step::Undo),
        1 => index().prop_map(Step::ForgetUnit),
        1 => select(&["白鹭", "June", "2.45"][..]).prop_map(Step::ForgetText),
    ];
    prop::collection::vec(step, 0..40)
}

/// The chat, and every record that it handed to the host, in each of its states.
fn play(steps: Vec<Step>) -> (Chat, Vec<Record>) {
    let (mut chat, mut stored) = (Chat::of(&[]), Vec::new());
    for step in steps {
        let (now, units) = (chat.wait(MINUTE).now, chat.memory.units());
        let ids: Vec<_> = chat.memory.records().map(|record| record.id().clone()).collect();
        let unit = |index: Index| index.get(&units).id.clone();
        let memory = &mut chat.memory;
        let change = match step {
            Step::Say(role, text) => memory.add([NewTurn::new(role, text, now)]),
            Step::Stream(text, ends) => {
                let (id, half) = (memory.fresh_id(), &text[..text.floor_char_boundary(text.len() / 2)]);
                stored.extend(memory.add([streamed(&id, half, true, now)]).unwrap().records);
                memory.add([streamed(&id, &text, !ends, now)])
            }
            Step::Wait(minutes) => {
                chat.wait(minutes * MINUTE);
                continue;
            }
            Step::Document(text) => memory.add_document("notes.txt", &[text], now),
            Step::Onboard(text) => memory.act(Action::Onboard { field: Field::Course, text }, now),
            Step::ForgetText(text) => memory.forget(Forget::Text(text.to_owned())),
            _ if units.is_empty() => continue,
            Step::Pin(index) => memory.act(Action::Pin { unit: unit(index) }, now),
            Step::Edit(index, text) => memory.act(Action::Edit { unit: unit(index), text }, now),
            Step::ForgetUnit(index) => memory.forget(Forget::Unit(unit(index))),
            Step::Retract(index) => memory.act(Action::Retract { turn: index.get(&ids).clone() }, now),
            Step::Undo(index) => memory.act(Action::Undo { cause: index.get(&ids).clone() }, now),
        };
        stored.extend(change.map(|change| change.records).unwrap_or_default());
    }
    (chat, stored)
}

/// All that can be seen of a memory.
fn view(memory: &Memory, chat: &Chat) -> impl PartialEq + std::fmt::Debug + use<> {
    let context = memory.context(&Request::new(HEADER, 600, chat.now).asking("When is the exam? 电容呢？"));
    (memory.export(), memory.turns().collect::<Vec<_>>(), memory.graph(), context)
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
            (request.counter, request.markers) = (count, markers);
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
