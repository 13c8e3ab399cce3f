//! Saying that a reply is still awaited, once the model has been silent for a while.

use gloo::timers::callback::Timeout;

use crate::prelude::*;
use crate::talk::Talk;

const SLOW_MS: u32 = 8000;
const STUCK_MS: u32 = 45_000;

pub fn notice(course: Course) -> AnyView {
    let words = RwSignal::new(None);
    Effect::new(move |_: Option<[Timeout; 2]>| {
        Talk::of(course).text.track();
        words.set(None);
        let slow = t!("Still waiting for the tutor…", "还在等导师回答…");
        let stuck = t!(
            "Still waiting, and this is longer than usual. You can stop and retry: your question is saved.",
            "还在等，这次比平时慢很多。可以先停止再重试，你的问题已经保存了。"
        );
        [(SLOW_MS, slow), (STUCK_MS, stuck)]
            .map(|(ms, news)| Timeout::new(ms, move || _ = words.try_set(Some(news))))
    });
    ui::live(move || {
        words
            .get()
            .map_or_else(ui::nothing, |it| ui::text("p", &[("class", "muted small"), ("role", "status")], it))
    })
}
