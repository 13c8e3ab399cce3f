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
    Comparison,
    FirstPerson,
    /// The student is telling what they do or did: "I always", "I ran".
    AboutSelf,
    /// Words that any lesson has, and that name no concept: "answer", "understand".
    Classroom,

    // The student's standing requests.
    Remember,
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

    // Facts.
    /// Announces a definition: "let", "suppose".
    Define,
    /// Joins a subject to its meaning: "is defined as".
    DefinedAs,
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
    /// Introduces the value being replaced: "instead of".
    Former,
    /// A law, a theorem or a step of a method.
    Principle,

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
    /// The captured weekday, the last time it came (-1) or the next (1).
    NearestWeekday(i8),
    /// The captured number of periods of this many days; negative for the past.
    Periods(i16),
    /// The captured numbers are these parts of a date: `y`ear, `m`onth, `d`ay.
    Calendar(&'static str),
    /// These days of the captured month.
    PartOfMonth(u8, u8),
}
