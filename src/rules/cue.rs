//! The vocabulary that the languages and the logic share.

/// What a stretch of words signals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    // The shape of a message.
    /// Words that open a clause and say nothing: "oh and". A pattern's `^` looks past them.
    Filler,
    /// "Thanks", "got it".
    Acknowledgement,
    Question,
    /// A question that offers a claim: "…, right?"
    Check,
    Negation,
    /// It sets one thing against another.
    Contrast,
    Comparison,
    FirstPerson,
    /// The student is telling what they do or did: "I always", "I ran".
    AboutSelf,
    /// Words that any lesson has, and that name no concept: "answer", "understand".
    Classroom,

    /// Words that any fact or wish may have, and that tell none from another: "due", "reply".
    Routine,
    /// The past tense.
    Past,
    /// The student is being spoken of, and not just instructed: "your", "you said".
    Addressee,

    // Whose words they are.
    /// A kind of text: "essay", "passage".
    Text,
    /// Opens a message, and hands nothing over: "note:", "quick request:".
    Aside,
    /// Hands over a text: "check this essay", "the worksheet says:".
    Presents,
    /// Asks for words to be put another way: "translate", "paraphrase".
    Rewording,
    /// The same, as a question about the words beside it: "how do you say".
    AsksWording,
    /// Introduces what somebody else said or wrote.
    Reports,
    /// What follows is not claimed to be so: "if", "I wish", "maybe".
    Supposes,
    /// The student goes on in their own voice: "by the way", "that was the question".
    Resumes,
    /// What follows belongs to somebody else: "my friend's".
    Owner,

    // The student's standing requests.
    Remember,
    /// The same verb with nothing to show that it is a request, as in "remember the formula".
    BareRemember,
    /// Passes judgement, as one does on an activity: "is hard".
    Judgement,
    /// Asks to have what follows forgotten.
    Forget,
    /// Lays down a rule: "from now on", "in every answer".
    Standing,
    /// May lay down a rule, or only describe: "always", "every time".
    Always,
    /// "For this problem", "just this once".
    ForNow,
    /// The tutor is being told to do something.
    Directive,
    /// "I prefer", "I learn better with".
    Liking,
    /// "Don't use", "no more".
    Prohibition,
    /// Something about the form of an answer: hints, tables, units, length.
    Teaching,
    /// "Stop using", "no need any more".
    Withdrawal,
    /// Takes back a wish by calling it one: "scratch that rule".
    Revocation,
    /// Lifts a prohibition: "you can use … now".
    Permission,
    /// "Must use", "is not allowed".
    Requirement,

    // What people say of themselves in passing.
    /// The speaker, or someone of theirs, as the subject of a clause.
    Speaker,
    /// Another thought begins here, with no comma before it.
    Break,
    /// Says how things are, unless the word after it names an event: "I", "my son is".
    State,
    /// One of the main facts of a life, however it is put.
    Life(Life),
    /// Says that it has just become so: "I started at", "跳槽".
    Began,
    /// It is of the moment, or of this conversation: "tired", "my code".
    Fleeting,
    /// It is wanted, planned or supposed, and not so yet.
    Intention,

    // Facts.
    /// Announces a definition: "let", "suppose".
    Define,
    /// Joins a subject to its meaning: "is defined as".
    DefinedAs,
    /// May join a term to its meaning: "is a", "means".
    Explains,
    /// Joins a subject to its name.
    Named,
    /// Joins a subject to its new value: "moved to".
    ChangedTo,
    /// Joins a subject to a value: "is", "ranges from".
    Is,
    /// A property that belongs to whatever was just named: "precision".
    Attribute,
    /// A number with its unit.
    Measure,
    /// May join two statements in one clause: "and the".
    Conjunction,
    /// Brings in a formula that is known already: "start from", "using".
    Citing,
    /// "Actually", "I copied it wrong".
    Revision,
    /// Says that whatever fact is mentioned has changed: "they raised", "not any more".
    Change,
    /// Says that it is over, or will not happen: "was cancelled", "I dropped".
    Ended,
    /// It adds to what was said, and replaces nothing: "too".
    Also,
    /// Something that has one value at a time: "favourite", "target".
    Property,
    /// Gives a value to something that has one at a time, without naming that: "in French", "I live in".
    Aspect(Aspect),
    /// Introduces the value being replaced: "instead of".
    Former,
    /// A law, a theorem or a step of a method.
    Principle,
    /// Ends the name of one: "law", "formula".
    Law,

    // The course of the work.
    Task,
    Switch,
    /// "Forget it", which may drop the topic or only a detail.
    GivingUp,
    /// A part of the work in hand: "step", "method".
    Detail,
    /// Asks for something to be done or talked about.
    NewRequest,
    /// The new task builds on the last one.
    BuildOn,
    Continue,
    /// Points back at something said: "you mentioned earlier".
    Reference,
    /// Stands for a unit without naming it: "that variable".
    Placeholder,

    // Pointing at a document.
    /// "This file", with no name.
    Document,
    /// A page, or the first and last of several.
    Page,
    /// A numbered question.
    Item,

    // The tutor's verdicts.
    Correction,
    Approval,
    /// The tutor undertakes to do as asked.
    Promise,
    /// The tutor's own mistake.
    Apology,
    /// Somebody else's claim.
    Hearsay,
    /// The tutor is speaking of somebody else's claim.
    OthersView,

    // What a question asks for.
    /// "What is entropy?"
    AsksMeaning,
    AsksWhen,
    /// A person, a place or a title.
    AsksName,
    AsksAmount,
    AsksMistakes,
    /// What the tutor said, rather than the student.
    AsksTutor,
    /// Words about the conversation itself, useless for finding a part of it: "did we cover".
    Talk,

    Date(When),
}

impl Cue {
    /// Whether it names some days by itself.
    pub fn is_date(self) -> bool {
        matches!(self, Self::Date(when) if !matches!(when, When::FromNext(_) | When::FromLast(_) | When::Unread))
    }

    /// Its name as a feature, if it says something about an exchange that its words alone do not.
    pub fn feature(self) -> Option<&'static str> {
        Some(match self {
            Self::Acknowledgement => "(acknowledgement)",
            Self::Question => "(question)",
            Self::Check => "(check)",
            Self::Negation => "(negation)",
            Self::Contrast => "(contrast)",
            Self::Comparison => "(comparison)",
            Self::FirstPerson => "(first person)",
            Self::Remember | Self::Standing | Self::Liking => "(request)",
            Self::Define => "(define)",
            Self::DefinedAs => "(defined as)",
            Self::Is => "(is)",
            Self::Measure => "(measure)",
            Self::Revision | Self::ChangedTo => "(revision)",
            Self::Principle => "(principle)",
            Self::Task => "(task)",
            Self::Continue => "(continue)",
            Self::Reference => "(reference)",
            Self::Correction => "(correction)",
            Self::Approval => "(approval)",
            Self::Promise => "(promise)",
            Self::Apology => "(apology)",
            Self::Hearsay | Self::OthersView => "(hearsay)",
            Self::AsksMeaning => "(asks meaning)",
            Self::AsksMistakes => "(asks mistakes)",
            Self::Talk => "(talk)",
            Self::Date(when) if self.is_date() && when != When::Recurring => "(date)",
            _ => return None,
        })
    }
}

/// Something about a student, or about how they are answered, that has one value at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    Home,
    SchoolYear,
    Language,
    Length,
    Units,
    Tone,
    Programming,
    /// Hints, or the answer.
    Help,
}

/// The main facts of a life. Each but the last has one value at a time, and is the speaker's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Home,
    Job,
    Employer,
    Name,
    Age,
    /// Health, diet, family and faith.
    Circumstance,
}

/// The days that an expression means. Offsets count from the day it was said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Day(i8),
    Week(i8),
    Weekend(i8),
    Month(i8),
    Year(i8),
    /// The weekday that the pattern captured, in the week at this offset.
    Weekday(i8),
    /// The captured weekday, the next time that it comes.
    ComingWeekday,
    /// "Last" (-1) or "next" (1) before the captured weekday. Within one week, people disagree on which that is.
    NearestWeekday(i8),
    /// The captured day of the month at this offset.
    DayOfMonth(i8),
    /// The captured number of periods of this many days, or one; negative for the past.
    Periods(i16),
    /// As many periods, counted from the date that follows.
    FromNext(i16),
    /// As many periods, counted from the date that went before.
    FromLast(i16),
    /// A time that comes round: "on Mondays", "at 9 pm".
    Recurring,
    /// It makes the date beside it mean another day, which is not worked out: "the second Friday of".
    Unread,
    /// The captured numbers are these parts of a date: `y`ear, `m`onth, `d`ay.
    Calendar(&'static str),
    /// These days of the captured month.
    PartOfMonth(u8, u8),
}
