//! Settings: the course, the student's data, who uses this computer, and the model.

use crate::local::learner;
use crate::prelude::*;
use crate::{assist, backup, sync};

mod archive;
mod data;
mod delete;
pub mod learners;

pub use data::{export, read_export};

pub fn page(course: Course) -> AnyView {
    let teacher =
        ui::link("", "teacher", t!("For teachers: classes and the dashboard", "教师入口：班级与学情面板"));
    let cards = [
        this_course(course),
        backup::panel(course),
        data::card(course),
        sync::panel(course),
        learners(),
        model(),
    ];
    cards.into_iter().chain([assist::panel(), teacher]).collect::<Vec<_>>().into_any()
}

fn this_course(course: Course) -> AnyView {
    let rename = move || {
        spawn_local(async move {
            let question = ui::Question::line(
                t!("Rename the course", "重命名课程"),
                t!("Name", "名称"),
                &course.title(),
            );
            if let Some(name) = question.ask().await {
                course.request(calls::rename(name));
            }
        });
    };
    let row = vec![
        ui::live(move || ui::span("grow", &course.title())),
        ui::button(t!("Rename", "重命名"), "small", rename),
        ui::button(t!("Delete this course", "删除这门课"), "small danger", move || {
            spawn_local(delete::course(course))
        }),
    ];
    ui::card(t!("This course", "这门课"), vec![ui::group("row", row)])
}

fn learners() -> AnyView {
    let about = t!(
        "On a shared computer, each learner has their own courses and memory. Profiles have no password.",
        "共用电脑时，每位学习者有各自的课程和记忆。学习者之间没有密码保护。"
    );
    let rename = || {
        spawn_local(async {
            let name = learners::name(learner::id());
            if let Some(name) =
                ui::Question::line(t!("Your name", "你的名字"), t!("Name", "名字"), &name).ask().await
            {
                learner::rename(learner::id(), name.trim());
            }
        });
    };
    let row = move |id: String| {
        let name = learners::name(&id);
        let action = match id == learner::id() {
            true => ui::button(t!("Change my name", "修改我的名字"), "small", rename),
            false => ui::button(&tf!("Switch to {name}", "切换到{name}"), "small", move || {
                route::replace("");
                learner::switch(&id);
            }),
        };
        ui::group("row", vec![ui::span("grow", &name), action])
    };
    let list = ui::live(move || learner::all().into_iter().map(row).collect::<Vec<_>>().into_any());
    let add =
        ui::button(t!("Add a learner", "添加学习者"), "", || spawn_local(learners::add(String::new())));
    ui::card(t!("Learners", "学习者"), vec![ui::paragraph("muted", about), list, ui::group("row", vec![add])])
}

fn model() -> AnyView {
    let facts = ui::live(|| {
        let Some(relay::Info { model, budget, tiny, needs_credential, .. }) = relay::info() else {
            return ui::paragraph("muted", &relay::Error::unreachable().sentence());
        };
        let budget = ui::number(budget);
        let facts =
            tf!("{model}, with up to {budget} tokens a prompt.", "{model}，一次最多能读 {budget} token。");
        let mut parts = vec![ui::paragraph("", &facts)];
        if tiny {
            parts.push(ui::markdown(t!(
                "This is a tiny English-only model: enough to try Wengu, not to learn from. For a better one, start the server with another provider, such as Ollama or a hosted model. `docs/providers.md` has the details.",
                "这是只懂英文的微型模型，只够试用，不适合学习。要换用更好的模型，请用其他服务商（如 Ollama 或云端模型）启动服务器，详见 `docs/providers.md`。"
            )));
            parts.push(ui::markdown(
                "```\n./dev run --provider openai --base-url http://localhost:11434/v1 --model qwen3\n\
                 WENGU_API_KEY=… ./dev run --provider anthropic\n```",
            ));
        }
        if needs_credential {
            let button = match relay::access_key() {
                Some(_) => ui::button(t!("Remove the access key", "移除访问密钥"), "", || {
                    relay::set_access_key(None)
                }),
                None => ui::button(t!("Enter an access key", "输入访问密钥"), "", || {
                    spawn_local(async { _ = ui::enter_access_key().await });
                }),
            };
            parts.push(ui::group("row", vec![button]));
        }
        parts.into_any()
    });
    ui::card(t!("Model", "模型"), vec![facts])
}
