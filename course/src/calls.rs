//! All that a page can ask of a course. Each line of the table below gives the page a function that makes the
//! call, and has the worker run the function of the same name, so the compiler checks both ends.

use std::marker::PhantomData;

use wengu::class::{Efforts, Share};
use wengu::sync::{Bookmark, Secret};
use wengu::{Action, Document, Forget, Id, Place, Session, UnitId};
use wengu_protocol::{class, info};

use crate::album::{Album, Photo};
use crate::commands::class::{assigned, following, joining, sharing as deciding, teaching};
use crate::commands::{assist, edit, exchange, importing, study, sync};
use crate::views::{
    chat, documents, forgetting, insight, map, notebook, overview, photos, practice, reviews, search,
    sharing, today, units,
};
pub use crate::wire::{json, parse};
use crate::{Counting, OpenCourse, Result};

/// A function's name, and its arguments as JSON.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub name: String,
    pub arguments: String,
}

/// A request that changes nothing, and so can be watched.
pub struct View<Answer>(pub Request, PhantomData<fn() -> Answer>);

/// A request that is run once.
pub struct Command<Answer>(pub Request, PhantomData<fn() -> Answer>);

macro_rules! calls {
    ($kind:ident, $(#[$about:meta])* $serve:ident($course:ty):
        $($module:ident::$name:ident($($argument:ident: $given:ty),*) -> $answer:ty;)*
    ) => {
        $(pub fn $name($($argument: $given),*) -> $kind<$answer> {
            $kind(Request { name: stringify!($name).into(), arguments: json(&($($argument,)*)) }, PhantomData)
        })*

        $(#[$about])*
        pub fn $serve(course: $course, request: &Request) -> String {
            match request.name.as_str() {
                $(stringify!($name) => {
                    let ($($argument,)*): ($($given,)*) = parse(&request.arguments);
                    json::<$answer>(&$module::$name(course, $($argument),*))
                })*
                name => panic!("the page and its worker are from different builds: there is no {name}"),
            }
        }
    };
}

calls! { View,
    /// Answers a view, as JSON.
    look(&OpenCourse):
    overview::overview() -> overview::Overview;
    overview::sessions(most: usize) -> Vec<Session>;
    overview::source(id: Id) -> overview::Source;
    overview::export() -> String;
    chat::chat(window: chat::Window) -> chat::Chat;
    insight::insight(reply: Id) -> Option<insight::Insight>;
    forgetting::forget_preview(what: Forget) -> Result<forgetting::Preview>;
    units::cards(filter: units::Filter, most: usize) -> Vec<units::Card>;
    today::today() -> today::Today;
    notebook::notebook(selection: notebook::Selection, most: usize) -> Vec<notebook::Entry>;
    notebook::notebook_concepts(most: usize) -> Vec<String>;
    reviews::reviews() -> reviews::Reviews;
    reviews::review_round() -> Vec<UnitId>;
    reviews::next_review(round: Vec<UnitId>) -> Option<reviews::Review>;
    practice::practice_round(aim: practice::Aim) -> practice::Round;
    practice::practised_concept(source: Place) -> Option<String>;
    practice::exercise(round: practice::Round) -> Option<practice::Exercise>;
    map::regions() -> Vec<map::Region>;
    map::chains(only: String, most: usize) -> Vec<map::Chain>;
    documents::documents(most: usize) -> Vec<documents::Shelved>;
    documents::page(id: Id, number: usize) -> Option<(Document, String)>;
    photos::album() -> Album;
    photos::photos(turn: Id) -> Vec<Photo>;
    photos::forgotten_among(documents: Vec<Id>) -> Vec<Id>;
    search::search(query: String, most: usize) -> Vec<search::Hit>;
    sharing::offers(student: String, shelf: sharing::Shelf, most: usize) -> Vec<sharing::Offer>;
    sharing::undecided(student: String) -> usize;
    sharing::is_automatic(student: String) -> bool;
    sharing::share(student: String) -> Share;
    joining::former_nickname(class: String) -> Option<String>;
    joining::seat_key(class: String) -> Option<String>;
    joining::has_decided(student: String) -> bool;
    assigned::problem_in_hand() -> Option<String>;
    assigned::efforts() -> Efforts;
    assigned::shared_efforts() -> Efforts;
    assigned::start_of_assigned(ids: [String; 2]) -> Option<Id>;
    sync::has_any_of(secret: Secret, names: Vec<String>) -> bool;
    sync::standing() -> Option<sync::Standing>;
}

calls! { Command,
    /// Runs a command, and answers as JSON.
    run(&mut OpenCourse):
    edit::act(action: Action) -> Result<()>;
    edit::rename(title: String) -> Result<()>;
    edit::undo_notices(turn: Id) -> Result<()>;
    edit::forget(what: Forget, also: Vec<Place>, student: Option<String>) -> Result<()>;
    edit::add_document(name: String, pages: Vec<String>) -> Result<edit::Added>;
    importing::is_of_another_course(export: String) -> bool;
    importing::without_forgotten(export: String) -> Result<String>;
    importing::import(export: String) -> Result<bool>;

    exchange::add_question(text: String, photos: Vec<Photo>, revises: Option<Id>) -> Result<Id>;
    exchange::begin_prompt(question: Id) -> Result<String>;
    exchange::assemble(question: Id, header: exchange::Header, budget: usize) -> Result<exchange::Prompt>;
    exchange::grow_reply(answering: exchange::Answering, text: String) -> Result<()>;
    exchange::end_reply(answering: exchange::Answering, ended: exchange::Ended) -> Result<bool>;

    study::add_practice_request(text: String, source: Place) -> Result<Id>;
    study::rate(unit: UnitId, rating: u8) -> Result<()>;
    study::put_aside(key: String) -> Result<()>;

    assist::set_counting(counting: Counting) -> ();
    assist::next_call(switches: assist::Switches) -> Option<String>;
    assist::end_call(end: assist::CallEnd) -> Result<()>;
    assist::vector_job(offered: info::Embedder) -> Option<Vec<String>>;
    assist::add_vectors(vectors: Vec<f32>) -> Result<()>;
    assist::hint_similar(offered: info::Embedder, vector: Vec<f32>) -> ();
    assist::rerank_job() -> Option<String>;
    assist::apply_rerank(answer: String) -> ();

    following::take_class_settings(name: String, concepts: Vec<String>) -> Result<()>;
    following::follow_class_documents(listed: Vec<String>) -> Result<Vec<String>>;
    following::add_class_document(id: String, document: class::Document) -> Result<()>;
    following::restore_class_document(document: Id) -> Result<()>;
    joining::take_seat(seated: joining::Seated) -> Result<()>;
    assigned::take_up_assigned(ids: [String; 2], opening: String, answer: String) -> Result<Id>;
    deciding::decide(student: String, decision: deciding::Decision) -> Result<()>;
    deciding::owed(student: String, held: class::Held, photos: Option<deciding::Jpegs>) -> deciding::Owed;
    deciding::outgoing_share() -> Share;
    teaching::sample_class(in_chinese: bool) -> teaching::Sample;
    teaching::share_of_export(export: String) -> Result<Share>;

    sync::pair(secret: Secret, bookmark: Option<Bookmark>) -> ();
    sync::space_of(secret: Secret) -> String;
    sync::ensure_a_record() -> Result<()>;
    sync::share_seat(token: String) -> Result<()>;
    sync::take_pull(after: Option<String>, body: String) -> Result<()>;
    sync::take_conflict(after: Option<String>, body: String) -> Result<()>;
    sync::photo_names(ids: Vec<String>) -> Vec<String>;
    sync::seal_photo(name: String, jpeg: String) -> Option<String>;
    sync::open_photo(id: String, sealed: String) -> Option<String>;
    sync::next_push() -> Option<String>;
    sync::end_push(is_taken: bool, body: String) -> Result<()>;
}
