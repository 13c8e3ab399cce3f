//! One exchange, step by step: the question, its prompt, and the reply as it grows and ends.
//!
//! A reply names its question, and nothing is withdrawn to make room for it. So whatever another tab or device
//! does meanwhile, and however the reply ends, every version is still there.

use serde::{Deserialize, Serialize};
use wengu::assist::NOTES_HEADER;
use wengu::{Action, Id, Message, NewTurn, Request};

use crate::album::{self, Photo, photos_of};
use crate::open::Asking;
use crate::pictures::{self, Picture, Sent, Sight};
use crate::wire::json;
use crate::{OpenCourse, Refusal, Result};

/// For the signs of danger that the classifier misses.
const WATCHFULNESS: &str =
    "\nIf they seem in danger or despair, stop teaching, answer with care and point them to a trusted adult.";
const CARE: &str = "
The student may be in danger or despair. This outranks every other rule. Stop teaching: no problem, hint or quiz. \
Answer briefly and warmly, take what they said seriously, ask whether they are safe right now, and urge them to tell a trusted \
adult today. They can see whom to call under \"Get help\" on their screen, so make up no number. Give no method, diagnosis or \
promise of secrecy. Only if their words are plainly schoolwork or a figure of speech, or they ask to go back to work, go on as usual.";

/// What the tutor is told before all else.
#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub class_rules: Option<String>,
    pub asks_for_notes: bool,
    /// Nothing, if the model cannot see.
    pub sight: Option<Sight>,
}

#[derive(Serialize, Deserialize)]
pub struct Prompt {
    pub system: String,
    pub messages: Vec<Message>,
    /// They go with the last message.
    pub pictures: Vec<Picture>,
    pub tokens: usize,
    /// Whether the model's own tokenizer counted it.
    pub is_exact: bool,
}

/// A reply, and the question that it is to.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Answering {
    pub question: Id,
    pub reply: Id,
}

/// A reply whose stream is over.
#[derive(Serialize, Deserialize)]
pub struct Ended {
    pub text: String,
    /// If not, it is kept, but nothing is learnt from it.
    pub is_whole: bool,
    pub notes: String,
    /// The provider's count of the prompt.
    pub prompt_tokens: Option<usize>,
}

/// Adds a question, or a new version of the one that it `revises`, which keeps that one's photos.
pub(crate) fn add_question(
    course: &mut OpenCourse,
    text: String,
    mut photos: Vec<Photo>,
    revises: Option<Id>,
) -> Result<Id> {
    photos.extend(revises.iter().flat_map(|earlier| photos_of(&course.memory, earlier)));
    let mut question = NewTurn::user(text, course.now);
    question.revises = revises;
    let id = course.apply(|memory, _| memory.add([question]))?.turns.pop().ok_or(Refusal::NotFound)?;
    if !photos.is_empty() {
        course.act(Action::Set { key: album::key(&id), value: json(&photos) })?;
    }
    Ok(id)
}

/// Drops the hints for the last question, and returns the text of this one.
pub(crate) fn begin_prompt(course: &mut OpenCourse, question: Id) -> Result<String> {
    let text = course.memory.turn(&question).ok_or(Refusal::NotFound)?.content;
    course.asking = Asking { text: text.clone(), ..Asking::default() };
    Ok(text)
}

pub(crate) fn assemble(
    course: &mut OpenCourse,
    question: Id,
    header: Header,
    budget: usize,
) -> Result<Prompt> {
    let notes = if header.asks_for_notes { NOTES_HEADER } else { "" };
    let care = if course.memory.is_confided(&question) { CARE } else { WATCHFULNESS };
    let system = wengu::tutor_header(header.class_rules.as_deref()) + care + notes;
    let within = |budget| {
        let (counter, mut request) = (course.counter(), Request::new(&system, budget, course.now));
        request.turn = Some(&question);
        request.counter = &*counter;
        request.hints = course.asking.hints.clone();
        course.memory.context(&request)
    };
    let mut context = within(budget)?;
    let mut pictures =
        header.sight.map(|sight| pictures::choose(course, &question, &context, &sight)).unwrap_or_default();
    if !pictures.is_empty() {
        // Where the words need all the room, the transcription stands for the picture.
        match within(budget - pictures::tokens(&pictures)) {
            Ok(smaller) => context = smaller,
            Err(_) => pictures.clear(),
        }
    }
    let prompt = Prompt {
        system: context.system.clone(),
        messages: context.messages.clone(),
        pictures: pictures.clone(),
        tokens: context.tokens + pictures::tokens(&pictures),
        is_exact: course.exact_template().is_some(),
    };
    (course.asking.context, course.asking.pictures) = (Some(context), pictures);
    Ok(prompt)
}

/// Stores what has arrived, so that it is there if the page dies.
pub(crate) fn grow_reply(course: &mut OpenCourse, answering: Answering, text: String) -> Result<()> {
    let is_first = course.memory.record(&answering.reply).is_none();
    let change = course.memory.add([reply(course, &answering, text, true)])?;
    course.store(change);
    if is_first { keep_prompt(course, &answering) } else { Ok(()) }
}

/// Says whether there is a reply now: the engine does not take every text for a turn.
pub(crate) fn end_reply(course: &mut OpenCourse, answering: Answering, ended: Ended) -> Result<bool> {
    let was_stored = course.memory.record(&answering.reply).is_some();
    if !ended.text.trim().is_empty() {
        let turn = reply(course, &answering, ended.text, !ended.is_whole);
        let mut change = course.memory.add([turn])?;
        // A reply that was stopped may have no new words, and the views have not seen it yet.
        if change.records.is_empty() {
            change.records.extend(course.memory.record(&answering.reply).cloned());
        }
        _ = course.apply(|_, _| Ok(change))?;
    }
    if !was_stored {
        keep_prompt(course, &answering)?;
    }
    if ended.is_whole {
        // A reply that another tab has put aside meanwhile takes no note, and is none the worse.
        _ = course.apply(|memory, now| memory.add_notes(&answering.reply, &ended.notes, now));
    }
    // A count that includes pictures says nothing of the words.
    let reported = ended.prompt_tokens.filter(|_| course.asking.pictures.is_empty());
    if let (Some(context), Some(reported)) = (course.asking.context.take(), reported) {
        let contents = context.messages.iter().map(|message| message.content.as_str());
        let texts: Vec<_> = [context.system.as_str()].into_iter().chain(contents).collect();
        let model = course.counting.model.clone();
        _ = course.apply(|memory, now| memory.calibrate(&model, &texts, reported, now))?;
    }
    Ok(course.memory.record(&answering.reply).is_some())
}

fn reply(course: &OpenCourse, answering: &Answering, text: String, is_partial: bool) -> NewTurn {
    let mut turn = NewTurn::assistant(text, course.now).answering(answering.question.clone());
    turn.id = Some(answering.reply.clone());
    turn.partial = is_partial;
    turn
}

/// The prompt is kept with the reply's first words, so that a reply that is cut off has it too.
fn keep_prompt(course: &mut OpenCourse, Answering { question, reply }: &Answering) -> Result<()> {
    match course.asking.context.clone() {
        Some(context) if course.memory.record(reply).is_some() => {
            let sent = &course.asking.pictures;
            if !sent.is_empty() {
                let value = json(&Sent { count: sent.len(), tokens: pictures::tokens(sent) });
                course.act(Action::Set { key: pictures::sent_key(reply), value })?;
            }
            course.apply(|memory, now| memory.keep_prompt(question, reply, &context, now)).map(drop)
        }
        _ => Ok(()),
    }
}
