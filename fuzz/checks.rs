//! What must hold for any input. Each public function is one fuzz target, and panics on a fault.

use std::fmt::Debug;

use wengu::assist::NotesFilter;
use wengu::class::{Class, Curation, Period, Share, Student, chains};
use wengu::snapshot::Snapshot;
use wengu::sync::{BackedUp, Backup, Keys, Pull, RecoveryCode, Replica, Sealed};
use wengu::{Caps, Error, Estimate, Forget, Memory, Moment, NewTurn, Request, Role, UnitKind};
use wengu_course::teaching::results::{Handed, Results};
use wengu_course::teaching::worksheet;

const NOW: Moment = Moment { ms: 1_772_400_000_000, offset: 480 };
const QUESTION: &str = "When is the exam? 之前说的电容呢？";

/// A file is refused and changes nothing, or leaves a memory that can be used and exported again.
pub fn import(file: &str) {
    let mut memory = lesson();
    let before = memory.export();
    if memory.import(file).is_err() {
        return assert_eq!(memory.export(), before);
    }
    assert!(memory.import(file).unwrap().records.is_empty(), "importing again changes nothing");
    _ = memory.add([NewTurn::user(QUESTION, NOW)]);
    assert_sound(&memory, QUESTION, NOW);
}

/// Each line arrives as a sealed record. Whatever they hold, their order makes no difference.
pub fn sync(lines: &str) {
    let keys = Keys::new(&[7; 32]);
    assert!(keys.open("name", lines).is_err(), "only the key's holder can seal");
    let receive = |lines: &mut dyn Iterator<Item = &str>| {
        let mut memory = empty();
        let mut replica = Replica::new(keys.clone(), &memory, None);
        for (line, seq) in lines.zip(1..) {
            let (id, after) = (format!("name{seq}"), replica.token().map(str::to_owned));
            let records = vec![Sealed { data: keys.seal(&id, line, [0; 24]), id, seq }];
            let pull = Pull { token: format!("epoch.{seq}"), reset: false, more: false, records };
            _ = replica.receive(&mut memory, after.as_deref(), pull);
        }
        replica.push(&memory, &mut || [0; 24]);
        memory
    };
    let (one, other) = (receive(&mut lines.lines()), receive(&mut lines.lines().rev()));
    assert_eq!(one.export(), other.export());
    assert_sound(&one, QUESTION, NOW);
}

/// However a reply is split, the same text shows. Its notes quote the student, and add nothing new to the profile.
pub fn notes(reply: &str) {
    let filter = |chunks: &mut dyn Iterator<Item = &str>| {
        let mut filter = NotesFilter::default();
        let shown = chunks.map(|chunk| filter.push(chunk)).collect::<String>() + &filter.finish();
        (shown, filter.notes().to_owned())
    };
    let (shown, notes) = filter(&mut [reply].into_iter());
    assert_eq!(filter(&mut reply.split_inclusive(|_| true)), (shown, notes.clone()));

    let mut memory = lesson();
    let claim = "So the charge doubles, and 电容也变大.";
    let turns =
        memory.add([NewTurn::user(claim, NOW), NewTurn::assistant("Look again.", NOW)]).unwrap().turns;
    for unit in memory.add_notes(&turns[1], &notes, NOW).unwrap().units {
        if unit.kind == UnitKind::UserProfile && unit.turn == turns[0] {
            assert!(unit.replaces.is_some() && claim.contains(&unit.summary));
        }
        if let Some(mistake) = unit.mistake.filter(|mistake| mistake.claim_turn == turns[0]) {
            assert!(claim.contains(&mistake.claim));
        }
    }
    assert_sound(&memory, QUESTION, NOW);
}

/// The lines are a conversation, the student first. It can be learnt from, asked about and forgotten.
pub fn extract(lines: &str) {
    let mut memory = empty();
    for (line, role) in lines.lines().zip([Role::User, Role::Assistant].into_iter().cycle()) {
        _ = memory.add([NewTurn::new(role, line, NOW)]).unwrap();
    }
    _ = memory.add_document("notes.txt", &[lines.to_owned()], NOW);
    assert_sound(&memory, lines.lines().last().unwrap_or_default(), NOW);

    if let Some(unit) = memory.units().pop() {
        _ = memory.forget(Forget::Unit(unit.id.clone())).unwrap();
        assert_ne!(memory.unit(&unit.id), Some(unit));
    }
    let first = memory.turns().next().filter(|turn| turn.content.contains(char::is_alphanumeric));
    if let Some(turn) = first {
        _ = memory.forget(Forget::Text(turn.content.clone())).unwrap();
        assert_ne!(memory.turn(&turn.id), Some(turn));
    }
    assert_sound(&memory, QUESTION, NOW);
}

/// `MILLISECONDS OFFSET TEXT`: any words can be said at any valid moment, and asked about then or now.
pub fn dates(line: &str) {
    let [ms, offset, text] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { return };
    let (Ok(ms), Ok(offset)) = (ms.parse(), offset.parse()) else { return };
    let (mut memory, then) = (empty(), Moment { ms, offset });
    memory.recall(text, then, 1);
    if memory.add([NewTurn::user(text, then), NewTurn::assistant("OK", NOW)]).is_ok() {
        assert_sound(&memory, text, then);
        assert_sound(&memory, text, NOW);
    }
}

/// A student's browser can send anything, and must not be able to break the teacher's dashboard.
pub fn share(json: &str) {
    let Ok(Ok(share)) = serde_json::from_str(json).map(Share::read) else { return };
    chains(&share);
    let students = [("a", share), ("b", Share::of(&lesson()))];
    let students = students.map(|(name, share)| Student::new(name, name, share).into());
    let class = Class::new(students.into(), &["capacitance".to_owned()], &Curation::default());
    class.trend(&class.report(Period::ALL).findings, NOW);
    class.preferences(Period::ALL);
}

/// The teacher's groups, which come back from the relay, cannot break the dashboard either.
pub fn groups(json: &str) {
    let Ok(Ok(curation)) = serde_json::from_str(json).map(Curation::read) else { return };
    let share = serde_json::from_str(include_str!("inputs/share/mistake")).map(Share::read).unwrap().unwrap();
    let class = Class::new(vec![Student::new("a", "a", share).into()], &["电容".to_owned()], &curation);
    class.trend(&class.report(Period::ALL).findings, NOW);
}

/// Whatever a student reports of their work on an assignment, each problem's tally counts them once.
pub fn work(json: &str) {
    let Ok(efforts) = serde_json::from_str(json) else { return };
    let problems = ["p1", "p2"].map(|id| serde_json::json!({ "id": id, "statement": "Find Q." }));
    let plan =
        serde_json::json!({ "set": NOW.ms, "assignment": { "title": "Charge", "problems": problems } });
    let plan = serde_json::from_value(plan).unwrap();
    let share = serde_json::from_str(include_str!("inputs/share/mistake")).map(Share::read).unwrap().unwrap();
    let class =
        Class::new(vec![Student::new("a", "a", share).into()], &["电容".to_owned()], &Curation::default());
    let handed = Handed::from([("a".to_owned(), efforts)]);
    let results = Results::of(&plan, &class, &handed);
    for tally in &results.problems {
        assert_eq!(tally.groups.concat(), [0]);
        assert!(tally.wrong.iter().all(|answer| answer.students == [0]));
    }
    results.comparisons(&plan, &class, &handed);
}

/// The lines are a conversation. Opening it from its snapshot gives the same memory, even if the snapshot is damaged.
pub fn snapshot(lines: &str) {
    let mut memory = lesson();
    for (line, role) in lines.lines().zip([Role::User, Role::Assistant].into_iter().cycle()) {
        _ = memory.add([NewTurn::new(role, line, NOW)]).unwrap();
    }
    let whole = memory.snapshot().unwrap_or_default().to_bytes();
    let mut damaged = whole.clone();
    for (byte, noise) in damaged.iter_mut().skip(lines.len() % whole.len()).zip(lines.bytes().take(3)) {
        *byte ^= noise;
    }
    for bytes in [&whole[..], &damaged, &whole[..lines.len() % whole.len()], lines.as_bytes()] {
        let mut opened = empty();
        _ = opened.restore(memory.records().cloned().collect(), &Snapshot::from_bytes(bytes)).unwrap();
        assert_eq!(view(&opened, QUESTION, NOW), view(&memory, QUESTION, NOW));
    }
}

/// Whatever a model answers to a reading call, a mistake quotes the student and the profile gains nothing.
pub fn reading(answer: &str) {
    let (mut memory, claim) = (lesson(), "So the charge doubles, and 电容也变大.");
    let turns =
        memory.add([NewTurn::user(claim, NOW), NewTurn::assistant("No. Look again.", NOW)]).unwrap().turns;
    let job = memory.reading_job(usize::MAX, NOW).expect("the exchange has not been assessed");
    for unit in memory.add_reading(job, answer, NOW).unwrap().units {
        assert!(unit.kind != UnitKind::UserProfile || unit.turn != turns[0]);
        assert!(unit.mistake.is_none_or(|mistake| claim.contains(&mistake.claim)));
    }
    assert_sound(&memory, QUESTION, NOW);
}

/// A recovery code that is accepted reads back as itself, and opens only what it sealed.
pub fn recovery(text: &str) {
    let code = RecoveryCode::parse(text).unwrap_or(RecoveryCode::new([7; 22]));
    assert!(RecoveryCode::parse(&code.to_string()) == Ok(code.clone()));
    assert!(code.open(text).is_err());
    let course = BackedUp { secret: text.to_owned(), credential: text.to_owned() };
    let backup = Backup { learner: text.to_owned(), courses: vec![course] };
    assert_eq!(code.open(&code.seal(&backup, [0; 24])), Ok(backup));
}

/// A pasted worksheet is split into problems, none of which is empty or has letters that the sheet has not.
pub fn worksheet(text: &str) {
    for worksheet::Entry { statement, answer } in worksheet::split(text) {
        assert!(!statement.is_empty());
        assert!(statement.chars().chain(answer.chars()).all(|it| it.is_whitespace() || text.contains(it)));
    }
}

/// No text, whether a model's or a student's, becomes an element or an attribute that could run or fetch anything.
pub fn markdown(text: &str) {
    let documents = ["d1", "notes.pdf", "12"].map(String::from).into();
    let drawn = [wengu_markdown::blocks(text, documents, "Copy"), wengu_markdown::inert(text)];
    for html in drawn.concat().into_iter().chain(wengu_markdown::typed(text, "Copy")) {
        for tag in html.split('<').skip(1).map(|rest| rest.split_once('>').expect("a tag is closed").0) {
            let name = tag.split(' ').next().unwrap_or(tag);
            assert!(
                !["script", "img", "svg", "iframe", "style", "object", "link", "form"].contains(&name),
                "{tag}"
            );
            let outside_values: String = tag.split('"').step_by(2).collect();
            assert!(!outside_values.contains(" on") && !outside_values.contains(" src"), "{tag}");
            assert!(!tag.to_lowercase().contains(r#"href="javascript:"#), "{tag}");
        }
    }
}

fn empty() -> Memory {
    Memory::new(1, Caps::default())
}

fn lesson() -> Memory {
    let mut memory = empty();
    let turns = [
        NewTurn::user("Remember my exam is on 3 June.", NOW),
        NewTurn::assistant("Capacitance is defined as C = Q/U.", NOW),
    ];
    _ = memory.add(turns).unwrap();
    memory
}

/// Everything can be read, and reads the same after an export is imported afresh.
fn assert_sound(memory: &Memory, question: &str, now: Moment) {
    let mut fresh = empty();
    _ = fresh.import(&memory.export()).unwrap();
    assert_eq!(view(memory, question, now), view(&fresh, question, now));
    for turn in memory.turns() {
        memory.prompt_of(&turn.id, &Estimate);
    }
    for document in memory.documents() {
        memory.page(&document.id, document.pages);
    }
    chains(&Share::of(memory));
    _ = (
        memory.alarm(),
        memory.attempts(),
        memory.topics(),
        memory.exams(now.day()),
        memory.shared_efforts(),
    );
}

fn view(memory: &Memory, question: &str, now: Moment) -> impl PartialEq + Debug + use<> {
    let prompts = [150, 1000].map(|budget| {
        let context = memory.context(&Request::new("You are a tutor.", budget, now).asking(question));
        match &context {
            Ok(context) => assert!(context.tokens <= budget && context.messages.len() % 2 == 1),
            Err(error) => {
                assert!(question.trim().is_empty() || matches!(error, Error::BudgetTooSmall { .. }))
            }
        }
        context
    });
    (
        memory.export(),
        memory.turns().collect::<Vec<_>>(),
        memory.graph(),
        memory.recall(question, now, 5),
        prompts,
    )
}
