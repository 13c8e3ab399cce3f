//! A conversation to play: a memory, a clock, and unrelated exchanges to fill the time with.

use std::sync::LazyLock;

use wengu::{
    Action, Caps, Change, Context, Id, Memory, Moment, NewTurn, Request, Role, Status, Unit, UnitKind,
};

pub const HEADER: &str = "You are a patient tutor. Use what you remember of the conversation.";
/// 2026-03-02 00:30 in Shanghai, where it is a day later than in UTC.
pub const START: Moment = Moment { ms: 1_772_382_600_000, offset: 480 };
pub const MINUTE: i64 = 60_000;
pub const DAY: i64 = 24 * 60 * MINUTE;

static FILLER: LazyLock<[Vec<(String, String)>; 2]> = LazyLock::new(|| {
    [include_str!("scenarios/filler.en.json"), include_str!("scenarios/filler.zh.json")]
        .map(|json| serde_json::from_str(json).unwrap())
});

pub fn o200k(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

/// The text of all the files of one type in a folder beside this file.
pub fn files_in(folder: &str, extension: &str) -> String {
    let folder = std::fs::read_dir(format!("{}/tests/engine/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let files =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == extension);
    files.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

pub fn empty(seed: u128) -> Memory {
    Memory::new(seed, Caps::default())
}

pub fn text_of(context: &Context) -> String {
    context.messages.iter().fold(context.system.clone(), |text, message| text + "\n" + &message.content)
}

pub fn size_of(context: &Context, count: impl Fn(&str) -> usize) -> usize {
    context
        .messages
        .iter()
        .fold(count(&context.system) + 4, |size, message| size + count(&message.content) + 4)
}

pub fn alternates(context: &Context) -> bool {
    let roles = [Role::User, Role::Assistant].into_iter().cycle();
    context.messages.len() % 2 == 1
        && context.messages.iter().zip(roles).all(|(message, role)| message.role == role)
}

#[track_caller]
pub fn assert_holds(text: &str, wanted: &[&str], unwanted: &[&str]) {
    wanted.iter().for_each(|part| assert!(text.contains(part), "{part:?} is missing from:\n{text}"));
    unwanted.iter().for_each(|part| assert!(!text.contains(part), "{part:?} is in:\n{text}"));
}

pub struct Chat {
    pub memory: Memory,
    pub now: Moment,
    /// What the turns from now on are given.
    pub thread: Option<Id>,
    pub facts: bool,
    filled: usize,
}

impl Chat {
    /// The student speaks first, and then each in turn.
    pub fn of(turns: &[&str]) -> Self {
        let mut chat = Self { memory: empty(1), now: START, thread: None, facts: false, filled: 0 };
        chat.play(turns);
        chat
    }

    pub fn play(&mut self, turns: &[&str]) -> &mut Self {
        for (text, role) in turns.iter().zip([Role::User, Role::Assistant].into_iter().cycle()) {
            _ = self.say(role, text);
        }
        self
    }

    pub fn say(&mut self, role: Role, text: &str) -> Change {
        self.wait(MINUTE / 2);
        self.memory.add([self.turn(role, text)]).unwrap()
    }

    pub fn turn(&self, role: Role, text: &str) -> NewTurn {
        let mut turn = NewTurn::new(role, text, self.now);
        (turn.thread, turn.facts) = (self.thread.clone(), self.facts);
        turn
    }

    pub fn in_thread(&mut self, thread: &str) -> &mut Self {
        self.thread = Some(thread.into());
        self
    }

    pub fn fill(&mut self, language: &str, exchanges: usize) -> &mut Self {
        let filler = &FILLER[usize::from(language == "zh")];
        for (student, tutor) in filler.iter().cycle().skip(self.filled).take(exchanges) {
            self.play(&[student, tutor]);
        }
        self.filled += exchanges;
        self
    }

    pub fn wait(&mut self, ms: i64) -> &mut Self {
        self.now.ms += ms;
        self
    }

    pub fn act(&mut self, action: Action) -> Change {
        self.memory.act(action, self.now).unwrap()
    }

    pub fn last_turn(&self) -> Id {
        self.memory.turns().next_back().unwrap().id
    }

    /// Exports, and imports into a new memory.
    pub fn reopen(&mut self) {
        let export = self.memory.export();
        self.memory = empty(self.now.ms as u128);
        _ = self.memory.import(&export).unwrap();
    }

    pub fn context(&self, question: &str, budget: usize) -> Context {
        let mut request = Request::new(HEADER, budget, Moment { ms: self.now.ms + MINUTE / 2, ..self.now });
        (request.counter, request.thread) = (&o200k, self.thread.as_ref());
        self.memory.context(&request.asking(question)).unwrap()
    }

    pub fn prompt(&self, question: &str, budget: usize) -> String {
        text_of(&self.context(question, budget))
    }

    pub fn active(&self, kind: UnitKind) -> Vec<Unit> {
        self.memory
            .units()
            .into_iter()
            .filter(|unit| unit.kind == kind && unit.status == Status::Active)
            .collect()
    }

    pub fn summaries(&self, kind: UnitKind) -> Vec<String> {
        self.active(kind).into_iter().map(|unit| unit.summary).collect()
    }

    /// The first unit whose summary has these words.
    #[track_caller]
    pub fn unit(&self, words: &str) -> Unit {
        let units = self.memory.units();
        let found = units.iter().find(|unit| unit.summary.contains(words));
        found.cloned().unwrap_or_else(|| panic!("no unit has {words:?} among {units:#?}"))
    }
}

/// One state of a reply that streams in.
pub fn streamed(id: &Id, text: &str, partial: bool, at: Moment) -> NewTurn {
    let mut turn = NewTurn::assistant(text, at);
    (turn.id, turn.partial) = (Some(id.clone()), partial);
    turn
}
