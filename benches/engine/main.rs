//! The engine's own measurements, run natively. `./dev bench engine` lists them.

mod cost;
mod data;
mod estimate;
mod fit;
mod growth;
mod lessons;
mod tutoring;

use std::process::ExitCode;

use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
./dev bench engine cost FILE         the time to add a turn and to ask, and the memory used, as turns grow
./dev bench engine growth FILE       a message, a document, an import and a class at 1, 10 and 100 times the size
./dev bench engine estimate FILE...  the token estimate against o200k, on the text in the files
./dev bench engine mathdial FILE     how often a lesson on one topic gains a profile unit or a switch
./dev bench engine cima FILE         how precisely and completely corrections are found
./dev bench engine glossary          packs lessons/glossary into the engine
./dev bench engine fit-lessons FILE  fits the classifier on lessons/corpus and the file, and writes its weights
./dev bench engine lessons [FILE]    how well lessons are followed: the held-out part of the corpus, or the file
./dev bench engine held-out FILE     the same, on the part of the file that fit-lessons holds out
./dev bench engine terms FILE        prints the units and the prompts of each term in the file
./dev bench engine fit-danger        fits the reader of danger on lessons/danger, and writes its weights
./dev bench engine danger FILE...    its misses and false alarms on the files, and on the held-out lessons
./dev bench engine fit FILE...       fits the ranker, and writes src/recall/weights.rs
./dev bench engine validate FILE...  the ranker's recall on data that it was not fitted on
./dev bench engine ablate FILE...    the same, with each family of signals taken out in turn";

fn main() -> ExitCode {
    // Cargo adds a flag of its own.
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let outcome = match arguments.split_first().map(|(name, files)| (name.as_str(), files)) {
        Some(("cost", [file])) => cost::measure(file),
        Some(("growth", [file])) => growth::measure(file),
        Some(("estimate", files @ [_, ..])) => estimate::measure(files),
        Some(("mathdial", [file])) => tutoring::mathdial(file),
        Some(("cima", [file])) => tutoring::cima(file),
        Some(("fit-lessons", files)) => lessons::fit::write_weights(files),
        Some(("glossary", [])) => lessons::fit::write_glossary(),
        Some(("lessons", [])) => lessons::measure::corpus(),
        Some(("lessons", [file])) => lessons::measure::file(file, false),
        Some(("held-out", [file])) => lessons::measure::file(file, true),
        Some(("terms", [file])) => lessons::measure::show(file),
        Some(("fit-danger", [])) => lessons::danger::write_weights(),
        Some(("danger", files)) => lessons::danger::measure(files),
        Some(("fit", files @ [_, ..])) => fit::write_weights(files),
        Some(("validate", files @ [_, ..])) => fit::validate(files),
        Some(("ablate", files @ [_, ..])) => fit::ablate(files),
        _ => Err(USAGE.into()),
    };
    outcome.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
