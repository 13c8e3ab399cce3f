//! The class on screen: what the relay holds of it, the teacher's dates, and the figures that follow from them.

use std::collections::HashMap;
use std::sync::Arc;

use wengu::class::{Class, Concept, Curation, Finding, Flag, Report, Row, Stage, Student};
use wengu_course::commands::class::teaching::{Sample, SampleStudent};
use wengu_course::teaching::results::{Handed, Results};
use wengu_protocol::assignments::Plan;
use wengu_protocol::class::View;
use wengu_protocol::messages::Message;

use super::dates::Dates;
use crate::course::Worker;
use crate::i18n::Lang;
use crate::prelude::*;
use crate::relay::Request;

/// A student who was stuck on an assignment longer ago than this is no longer listed for it.
const STUCK_MS: i64 = 14 * 86_400_000;

pub static BOARD: Global<Board> = global();

#[derive(Default)]
pub struct Board {
    pub source: Source,
    pub is_loaded: bool,
    /// The class as the relay describes it.
    pub about: View,
    pub class: Class,
    pub curation: Curation,
    pub dates: Dates,
    pub report: Report,
    /// By the student's id.
    pub threads: HashMap<String, Vec<Message>>,
    /// Newest first, and the results of each in the same order.
    pub plans: Vec<Plan>,
    pub results: Vec<Results>,
    /// By the assignment's id.
    pub work: HashMap<String, Handed>,
    /// The ids and names of students whose share could not be read.
    pub unreadable: Vec<(String, String)>,
    pub trouble: Option<String>,
}

#[derive(Default, PartialEq)]
pub enum Source {
    #[default]
    Nothing,
    Sample(Lang),
    Files,
    Relay {
        id: String,
        token: String,
    },
}

/// Changes the board and works out its figures again.
pub fn change(edit: impl FnOnce(&mut Board)) {
    // The page is drawn afresh, and a teacher at the keyboard should stay where they were.
    let link = document().active_element().and_then(|it| it.get_attribute("href"));
    BOARD.update(|board| {
        edit(board);
        board.analyse();
    });
    if let Some(link) = link {
        request_animation_frame(move || {
            if document().active_element().is_none_or(|it| it.tag_name() == "BODY") {
                let options = js_sys::JSON::parse(r#"{"preventScroll":true}"#).unwrap_or_default();
                let link = browser::find(&format!("[href='{link}']"));
                spawn_local(async move { _ = browser::call(&link.into(), "focus", &[options]).await });
            }
        });
    }
}

/// Shows students whose shares are already here.
pub fn open(source: Source, students: Vec<Arc<Student>>) {
    change(|board| {
        *board = Board { is_loaded: !matches!(source, Source::Relay { .. }), source, ..Board::default() };
        board.class.students = students;
    });
}

pub fn open_sample() {
    let language = Lang::current();
    if BOARD.with_untracked(|board| board.source == Source::Sample(language)) {
        return;
    }
    change(|board| *board = Board { source: Source::Sample(language), ..Board::default() });
    spawn_local(async move {
        let sample = Worker::run_once(calls::sample_class(language == Lang::Zh)).await;
        if BOARD.with_untracked(|board| board.source == Source::Sample(language)) {
            change(|board| board.take_sample(sample));
        }
    });
}

/// Changes the grouping of the concept that `key` names, and has the relay keep it.
pub fn curate(key: &str, edit: &dyn Fn(&mut Curation, &Concept, &Class)) {
    let edited = BOARD.with_untracked(|board| {
        let mut curation = board.curation.clone();
        edit(&mut curation, &board.class.concepts[board.class.concept(key)?], &board.class);
        Some((curation, board.token().is_some()))
    });
    let Some((curation, is_stored)) = edited else { return };
    spawn_local(async move {
        if !is_stored || call(request("PUT", "/groups").json(&curation)).await {
            change(|board| board.curation = curation);
        }
    });
}

/// A request about the class on screen.
pub fn request(method: &str, path: &str) -> Request {
    Request::new(method, &format!("/api/class{path}")).bearer(BOARD.with_untracked(Board::token))
}

/// Makes a change at the relay, and says whether it worked. If not, the teacher has been told why.
pub async fn call(request: Request) -> bool {
    match async { request.send().await?.text().await }.await {
        // Most changes are answered with the class as it now is.
        Ok(body) => {
            if let Ok(about) = serde_json::from_str(&body) {
                describe(about);
            }
        }
        Err(error) => {
            ui::alert(&error.sentence());
            return false;
        }
    }
    true
}

/// Takes in the relay's description of a class, unless the teacher has gone on to another.
pub fn describe(about: View) {
    if BOARD.with_untracked(|board| (&board.about.code, board.about.version) == (&about.code, about.version))
    {
        return;
    }
    change(|board| {
        if board.id() == about.id {
            super::home::remember(&board.token().unwrap_or_default(), &about);
            board.about = about;
        }
    });
}

impl Board {
    fn analyse(&mut self) {
        let students = std::mem::take(&mut self.class.students);
        self.class = Class::new(students, &self.about.concepts, &self.curation);
        self.report = self.class.report(self.dates.period());
        self.plans.sort_unstable_by_key(|plan| std::cmp::Reverse(plan.set));
        for plan in &self.plans {
            self.work.entry(plan.id.clone()).or_default();
        }
        self.results =
            self.plans.iter().map(|plan| Results::of(plan, &self.class, &self.work[&plan.id])).collect();
    }

    fn take_sample(&mut self, Sample { students, mut plan }: Sample) {
        let handed = self.work.entry(plan.id.clone()).or_default();
        for (SampleStudent { nickname, share, efforts, messages }, id) in students.into_iter().zip(1_usize..)
        {
            self.class.students.push(Student::new(&id.to_string(), &nickname, share).into());
            self.threads.insert(id.to_string(), messages);
            handed.insert(id.to_string(), efforts);
        }
        self.analyse();
        let concept = self.class.concept_called(&plan.concept);
        plan.concept = concept.map(|at| self.class.concepts[at].key().to_owned()).unwrap_or_default();
        (self.plans, self.is_loaded) = (vec![plan], true);
    }

    /// An assignment, with what came of it.
    pub fn assignment(&self, id: &str) -> Option<(&Plan, &Results)> {
        self.plans.iter().zip(&self.results).find(|(plan, _)| plan.id == id)
    }

    pub fn finding(&self, concept: usize) -> Option<&Finding> {
        self.report.findings.iter().find(|finding| finding.concept == concept)
    }

    pub fn id(&self) -> &str {
        match &self.source {
            Source::Relay { id, .. } => id,
            Source::Sample(_) => "sample",
            Source::Files | Source::Nothing => "files",
        }
    }

    pub fn token(&self) -> Option<String> {
        match &self.source {
            Source::Relay { token, .. } => Some(token.clone()),
            _ => None,
        }
    }

    pub fn title(&self) -> String {
        match self.source {
            Source::Sample(_) => t!("Electricity", "电学").into(),
            Source::Files => t!("Exported files", "导出的文件").into(),
            _ => self.about.title().into(),
        }
    }

    pub fn path(&self, page: &str) -> String {
        format!("teacher/{}/{page}", self.id())
    }

    pub fn student_link(&self, student: usize) -> AnyView {
        let student = &self.class.students[student];
        ui::link("", &self.path(&format!("student/{}", student.id)), &student.name)
    }

    pub fn concept_link(&self, concept: usize) -> AnyView {
        ui::link(
            "",
            &self.path(&format!("concept/{}", self.class.concepts[concept].key())),
            self.name(concept),
        )
    }

    pub fn name(&self, concept: usize) -> &str {
        Some(&*self.class.concepts[concept].name)
            .filter(|name| !name.is_empty())
            .unwrap_or(t!("Unnamed", "未命名"))
    }

    /// Why a student may need the teacher.
    pub fn reasons(&self, row: &Row) -> Vec<String> {
        let stuck =
            self.stuck_on(row.student).map(|it| tf!("Stuck on an assignment: {it}", "作业卡住了：{it}"));
        row.flags.iter().map(|flag| self.reason(flag)).chain(stuck).collect()
    }

    /// The titles of the assignments that a student has lately been stuck on.
    pub fn stuck_on(&self, student: usize) -> impl Iterator<Item = &str> {
        let (id, period) = (&self.class.students[student].id, self.dates.period());
        let times = period.from.max(period.to.min(browser::now().ms).saturating_sub(STUCK_MS))..period.to;
        let is_stuck = move |plan: &&Plan| {
            let efforts = self.work[&plan.id].get(id).filter(|_| plan.is_for(id));
            let mut efforts = plan.assignment.problems.iter().filter_map(|problem| efforts?.get(&problem.id));
            efforts.any(|effort| effort.stage == Stage::Stuck && times.contains(&effort.time))
        };
        self.plans.iter().filter(is_stuck).map(|plan| plan.assignment.title.as_str())
    }

    fn reason(&self, flag: &Flag) -> String {
        match *flag {
            Flag::Stuck { times: 1 } => {
                t!("Could not answer, and has nothing right since", "答不上来，之后也没有答对过").into()
            }
            Flag::Stuck { times } => {
                tf!("Could not answer {times} times in a row", "连续 {times} 次答不上来")
            }
            Flag::Recurred { concept } => {
                tf!("Wrong again after a correction: {}", "纠正后再次出错：{}", self.name(concept))
            }
            Flag::Repeated { concept, times } => {
                tf!("Corrected {times} times: {}", "被纠正了 {times} 次：{}", self.name(concept))
            }
            Flag::ManyOpen { concepts } => {
                tf!("Open mistakes on {concepts} concepts", "{concepts} 个概念上有未解决的错误")
            }
            Flag::Unsolved { sessions } => {
                tf!("Last {sessions} sessions not solved", "最近 {sessions} 次学习都未解决")
            }
            Flag::Disputed { concept } => {
                tf!("Disputes the tutor: {}", "对导师的纠正有异议：{}", self.name(concept))
            }
        }
    }
}

/// A part of the page that is drawn again whenever the board changes.
pub fn live(draw: impl Fn(&Board) -> AnyView + Send + 'static) -> AnyView {
    ui::live(move || BOARD.with(|board| if board.is_loaded { draw(board) } else { ui::nothing() }))
}
