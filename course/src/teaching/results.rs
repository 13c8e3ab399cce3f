//! What came of an assignment: each problem's tally, and each concept before and after.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use wengu::class::{Class, Effort, Stage};
use wengu_protocol::assignments::Plan;

/// The efforts at one assignment, by the student's id and then the problem's.
pub type Handed = HashMap<String, BTreeMap<String, Effort>>;

/// The order of a [`Tally`]'s groups. `None` is for those who have not begun.
pub const STAGES: [Option<Stage>; 5] =
    [None, Some(Stage::Stuck), Some(Stage::Trying), Some(Stage::Hinted), Some(Stage::Unaided)];

/// Students and concepts are indices into the [`Class`].
#[derive(Debug, Default)]
pub struct Results {
    /// Those that it is for.
    pub students: Vec<usize>,
    /// How many have begun any problem, and how many have got them all right.
    pub begun: usize,
    pub finished: usize,
    pub problems: Vec<Tally>,
    /// Whether any answer was marked by something other than a model.
    pub is_guessed: bool,
}

#[derive(Debug, Default)]
pub struct Tally {
    /// The students at each of the [`STAGES`].
    pub groups: [Vec<usize>; 5],
    /// The most common first.
    pub wrong: Vec<WrongAnswer>,
    /// The teacher's choice, or else the one that the tutor most often named.
    pub concept: Option<usize>,
}

#[derive(Debug)]
pub struct WrongAnswer {
    /// The shortest way in which it was put.
    pub words: String,
    pub students: Vec<usize>,
}

/// Whether an assignment helped with one concept.
#[derive(Debug, Default, PartialEq)]
pub struct Comparison {
    pub concept: usize,
    /// The students who had got it wrong or been stuck on it before it was set, by where they now stand.
    pub groups: [Vec<usize>; 5],
    /// Others, who first showed trouble with it here and have not got past that.
    pub newly: Vec<usize>,
}

impl Results {
    pub fn of(plan: &Plan, class: &Class, handed: &Handed) -> Self {
        let students = (0..class.students.len()).filter(|&at| plan.is_for(&class.students[at].id));
        let mut results = Self { students: students.collect(), ..Self::default() };
        let chosen = class.concept(&plan.concept);
        for problem in &plan.assignment.problems {
            let efforts = results.students.iter().map(|&at| (at, effort(class, handed, at, &problem.id)));
            let efforts: Vec<_> = efforts.collect();
            results.is_guessed |= efforts.iter().any(|(_, effort)| effort.is_some_and(|it| it.guessed));
            let concept = chosen.or_else(|| class.concept_called(most_named(&efforts)?));
            results.problems.push(Tally { concept, ..Tally::of(&efforts) });
        }
        for &student in &results.students {
            let efforts = || plan.assignment.problems.iter().map(|it| effort(class, handed, student, &it.id));
            results.begun += usize::from(efforts().any(|it| it.is_some()));
            results.finished += usize::from(efforts().all(|it| it.is_some_and(|it| it.stage.is_right())));
        }
        results
    }

    /// One for each concept that the problems are on.
    pub fn comparisons(&self, plan: &Plan, class: &Class, handed: &Handed) -> Vec<Comparison> {
        let mut comparisons: Vec<Comparison> = Vec::new();
        for concept in self.problems.iter().filter_map(|tally| tally.concept) {
            if comparisons.iter().any(|known| known.concept == concept) {
                continue;
            }
            let comparison = comparisons.push_mut(Comparison { concept, ..Comparison::default() });
            for &student in &self.students {
                let problems = plan.assignment.problems.iter().zip(&self.problems);
                let on_it = problems.filter(|(_, tally)| tally.concept == Some(concept));
                let efforts: Vec<_> =
                    on_it.filter_map(|(it, _)| effort(class, handed, student, &it.id)).collect();
                let telling = most_telling(&efforts);
                if class.had_trouble(student, concept, plan.set) {
                    comparison.groups[place(telling)].push(student);
                } else if telling.is_some_and(is_in_trouble) {
                    comparison.newly.push(student);
                }
            }
        }
        comparisons
    }
}

impl Tally {
    fn of(efforts: &[(usize, Option<&Effort>)]) -> Self {
        let (mut tally, mut places) = (Self::default(), HashMap::new());
        for &(student, effort) in efforts {
            tally.groups[place(effort)].push(student);
            for words in effort.iter().flat_map(|effort| &effort.wrong) {
                let at = *places.entry(gist(words)).or_insert_with(|| {
                    tally.wrong.push(WrongAnswer { words: words.clone(), students: Vec::new() });
                    tally.wrong.len() - 1
                });
                let answer = &mut tally.wrong[at];
                if words.len() < answer.words.len() {
                    answer.words.clone_from(words);
                }
                if answer.students.last() != Some(&student) {
                    answer.students.push(student);
                }
            }
        }
        tally.wrong.sort_unstable_by_key(|answer| (Reverse(answer.students.len()), answer.students[0]));
        tally
    }
}

fn effort<'a>(class: &Class, handed: &'a Handed, student: usize, problem: &str) -> Option<&'a Effort> {
    handed.get(&class.students[student].id)?.get(problem)
}

fn place(effort: Option<&Effort>) -> usize {
    STAGES.iter().position(|&stage| stage == effort.map(|it| it.stage)).unwrap_or_default()
}

fn is_in_trouble(effort: &Effort) -> bool {
    effort.stage == Stage::Stuck || effort.stage == Stage::Trying && !effort.wrong.is_empty()
}

/// Trouble that is still there, or else the latest problem that was finished: a hint on the first says little
/// of a student who then did the next alone.
fn most_telling<'a>(efforts: &[&'a Effort]) -> Option<&'a Effort> {
    let weight = |it: &&Effort| (it.stage == Stage::Stuck, is_in_trouble(it), it.stage.is_right(), it.time);
    efforts.iter().copied().max_by_key(weight)
}

fn most_named<'a>(efforts: &[(usize, Option<&'a Effort>)]) -> Option<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for effort in efforts.iter().filter_map(|it| it.1).filter(|effort| !effort.concept.is_empty()) {
        *counts.entry(&effort.concept).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(name, _)| name)
}

/// What two ways of putting one answer have in common: its numbers and signs if it has numbers, or else its letters.
fn gist(answer: &str) -> String {
    if !answer.contains(|c: char| c.is_ascii_digit()) {
        return answer.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    }
    let answer = answer.replace('−', "-").replace(' ', "");
    let pieces = answer.split(|c: char| !c.is_numeric() && !".-+/<>≤≥^√π%".contains(c));
    let pieces = pieces.map(|piece| piece.trim_end_matches('.')).filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<_>>().join(" ")
}
