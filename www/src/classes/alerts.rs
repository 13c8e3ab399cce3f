//! Alerts to the teacher on signs of danger, in a class that has turned them on. None is sent for anything that
//! the student wrote before they were told.

use wengu_protocol::class::Safeguards;
use wengu_protocol::messages::Kind;

use super::{asking, described};
use crate::course::seat::{ALERTED, ALERTS_READ, TOLD_OF_ALERTS};
use crate::prelude::*;

/// Exactly what an alert holds.
pub fn explanation() -> &'static str {
    t!(
        "This class has alerts on. If something that you write to the tutor suggests that you may be in danger, your teacher is told so, even if you share nothing else. An alert holds your nickname and the time, and none of your words.",
        "这个班级开启了安全提醒。如果你对导师说的话显示你可能有危险，即使你没有分享任何内容，老师也会收到提醒。提醒里只有你的昵称和时间，没有你说的任何话。"
    )
}

/// Tracked.
fn safeguards(course: Course) -> Safeguards {
    described(course).unwrap_or_default().safeguards
}

/// Tracked.
pub fn contact(course: Course) -> Option<String> {
    Some(safeguards(course).contact).filter(|contact| !contact.trim().is_empty())
}

/// For a student who was told as they joined.
pub(super) fn note_told(course: Course) {
    course.set_local(TOLD_OF_ALERTS, Some(&browser::now().ms));
    course.set_local(ALERTS_READ, Some(&true));
}

pub(super) fn attach(course: Course) {
    Effect::new(move || {
        if !safeguards(course).alerts {
            // If they are turned on again, the student is told again.
            return [TOLD_OF_ALERTS, ALERTS_READ]
                .into_iter()
                .for_each(|key| course.set_local::<()>(key, None));
        }
        if let Some(alarm) = course.overview(|it| it.alarm.clone()).flatten()
            && course.local(TOLD_OF_ALERTS).is_some_and(|told: i64| alarm.time >= told)
            && untrack(|| course.local(ALERTED)).as_ref() != Some(&alarm.session)
        {
            // One for a session, whichever tabs and devices see it.
            course.set_local(ALERTED, Some(&alarm.session));
            asking::send_as(course, ui::digest(&alarm.session), Kind::Alert, "", "");
        }
    });
}

/// For a student who joined before alerts were turned on. It stands above every page until it has been read.
pub fn announcement(course: Course) -> AnyView {
    ui::when(
        move || safeguards(course).alerts && course.local::<bool>(ALERTS_READ).is_none(),
        move || {
            if course.local::<i64>(TOLD_OF_ALERTS).is_none() {
                request_animation_frame(move || course.set_local(TOLD_OF_ALERTS, Some(&browser::now().ms)));
            }
            let read = ui::button(t!("I understand", "知道了"), "small", move || {
                course.set_local(ALERTS_READ, Some(&true))
            });
            ui::element(
                "div",
                &[("class", "banner warn"), ("role", "note")],
                vec![ui::span("grow", explanation()), read],
            )
        },
    )
}

/// What the student's class does, if they are in one.
pub fn terms(course: Course) -> AnyView {
    ui::when(move || safeguards(course).alerts, || ui::paragraph("muted small", explanation()))
}

/// Who knows of the alarm that is showing.
pub fn sent(course: Course) -> AnyView {
    ui::live(move || {
        let session = course.overview(|it| it.alarm.as_ref().map(|alarm| alarm.session.clone())).flatten();
        let is_alerted = safeguards(course).alerts && session.is_some() && course.local(ALERTED) == session;
        ui::paragraph(
            "muted small",
            match is_alerted {
                true => t!(
                    "Your teacher is being sent your nickname and the time, and none of your words. They may not see it at once, so do not wait for them.",
                    "你的昵称和时间会发给老师，不含你说的话。老师不一定马上看到，请不要等。"
                ),
                false => t!(
                    "Nobody has been told. It is up to you to reach out.",
                    "温故没有通知任何人，需要你自己去联系。"
                ),
            },
        )
    })
}
