//! The strip above the question box: quick replies or, on a phone, the keys that its keyboard lacks.

use wengu_course::views::overview::Pause;

use super::composer;
use crate::prelude::*;
use crate::{classes, talk};

const KEYS: &str = "² ^ √ / ( ) = + − × ÷ π < > ≤ ≥ ≠ ± ° ³ | % θ Δ ∞ →";
/// The local value that says that the keys are shown.
const SHOWS_KEYS: &str = "maths-keys";

pub fn strip(course: Course) -> AnyView {
    let shows_keys = move || course.local(SHOWS_KEYS) == Some(true);
    let flip = move || course.set_local(SHOWS_KEYS, Some(&!untrack(shows_keys)));
    let toggle = ui::toggle(None, t!("Maths keys", "数学符号"), "tool keys-toggle", shows_keys, flip);
    let pause =
        Memo::new(move |_| course.overview(|it| it.pause).flatten().filter(|_| !course.is_answering()));
    let replies = ui::live(move || pause.get().map_or_else(ui::nothing, |pause| replies(course, pause)));
    view! {
        // Pressing one of these must leave the focus, and so a phone's keyboard, where it is.
        <div class="shortcuts" class:shows-keys=shows_keys on:mousedown=|event| event.prevent_default()>
            {toggle}
            {ui::group("replies", vec![replies, classes::beside_chat(course)])}
            {ui::when(shows_keys, keys)}
        </div>
    }
    .into_any()
}

fn replies(course: Course, pause: Pause) -> AnyView {
    let hint = t!(("Another hint", "Another hint, please."), ("再给点提示", "再给我一点提示。"));
    let explain = t!(("Explain it", "Can you explain it to me?"), ("讲一讲", "能给我讲一讲吗？"));
    let similar = t!(("A similar one", "Can I try a similar one?"), ("来道类似的", "能来一道类似的题吗？"));
    let offered = if pause == Pause::Solved { vec![similar, explain] } else { vec![hint, explain, similar] };
    let button = |(label, message): (&str, &'static str)| {
        ui::button(label, "small", move || talk::ask_in_chat(course, message.into()))
    };
    offered.into_iter().map(button).collect::<Vec<_>>().into_any()
}

fn keys() -> AnyView {
    let key = |key: &'static str| ui::button(key, "small", move || composer::insert(key));
    ui::element("div", &[("class", "keys"), ("data-repeats", "")], KEYS.split(' ').map(key).collect())
}
