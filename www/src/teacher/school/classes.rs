//! The school's classes, and what the access key can do to one.

use wengu_protocol::class::Admission;
use wengu_protocol::school::{Class, Quotas, School};

use super::{Office, ask, request, usage};
use crate::prelude::*;
use crate::teacher::figures::{amount, size};

#[derive(Clone, Copy)]
struct Line {
    office: Office,
    class: StoredValue<Class>,
}

pub fn card(office: Office, school: &School) -> AnyView {
    let mut parts: Vec<_> = school.classes.iter().map(|class| line(office, school, class)).collect();
    if parts.is_empty() {
        parts.push(ui::paragraph("empty", t!("No class has been created yet.", "还没有创建过班级。")));
    }
    let usual = tf!("Unless a class has its own: {}", "未单独设置的班级：{}", describe(school.quotas));
    parts.push(ui::paragraph("muted small", &usual));
    ui::card(t!("Classes", "班级"), parts)
}

fn line(office: Office, school: &School, class: &Class) -> AnyView {
    let (line, usual) = (Line { office, class: StoredValue::new(class.clone()) }, school.quotas);
    let prices = school.prices.clone();
    let show_days = move || {
        let (class, prices) = (line.class.get_value(), prices.clone());
        ui::show_dialog(&title(&class), move || usage::by_day(&class.days, prices.as_ref()));
    };
    let mut actions = Vec::new();
    actions.extend(
        (!class.days.is_empty()).then(|| ui::button(t!("Day by day", "每日明细"), "small", show_days)),
    );
    actions.push(ui::button(t!("Quotas", "配额"), "small", move || line.set_quotas(usual)));
    actions.push(ui::button(t!("New recovery link", "生成新的恢复链接"), "small", move || {
        spawn_local(line.replace_link())
    }));
    let erase = move || spawn_local(line.erase_synced());
    actions.extend(
        (class.synced > 0)
            .then(|| ui::button(t!("Erase synced data", "清除同步数据"), "small danger", erase)),
    );
    actions.push(ui::button(t!("Delete", "删除"), "small danger", move || spawn_local(line.delete())));

    let (students, shared, synced) = (class.students, size(class.bytes), size(class.synced));
    let held = tf!(
        "Students: {students} · Documents and shared work: {shared} · Sync and backup: {synced}",
        "{students} 名学生 · 资料与分享 {shared} · 同步与备份 {synced}"
    );
    let mut facts = vec![
        ui::text("h3", &[], &title(class)),
        ui::paragraph("small", &usage::total(&class.days, school.prices.as_ref())),
        ui::paragraph("muted small", &held),
    ];
    facts.extend(class.quotas.map(|own| {
        ui::paragraph("muted small", &tf!("Its own quotas: {}", "单独的配额：{}", describe(own)))
    }));
    ui::group("row class-line", vec![ui::group("grow", facts), ui::group("row", actions)])
}

impl Line {
    fn path(self, rest: &str) -> String {
        format!("/classes/{}{rest}", self.class.read_value().id)
    }

    fn set_quotas(self, usual: Quotas) {
        let own = self.class.read_value().quotas.unwrap_or(usual);
        let figures = |it: Quotas| [it.daily_tokens, it.class_daily_tokens, it.seat_mib, it.class_mib];
        let labels = t!(
            [
                "Tokens a day for each member",
                "Tokens a day for the class",
                "MiB of sync and backup for each member",
                "MiB of sync and backup for the class"
            ],
            [
                "每位成员每天的 token",
                "全班每天的 token",
                "每位成员的同步与备份（MiB）",
                "全班的同步与备份（MiB）"
            ]
        );
        let fields = std::array::from_fn::<_, 4, _>(|at| (labels[at], amount(figures(own)[at].into())));
        let about = t!("An empty field takes the server's own figure.", "留空则使用服务器的默认值。");
        let (path, office) = (self.path("/quotas"), self.office);
        ask(&title(&self.class.read_value()), about, fields, move |typed| {
            let read = |at: usize| match typed[at].replace([',', ' '], "").as_str() {
                "" => Some(figures(usual)[at]),
                digits => digits.parse().ok(),
            };
            let [Some(daily_tokens), Some(class_daily_tokens), Some(seat_mib), Some(class_mib)] =
                std::array::from_fn(read)
            else {
                return ui::alert(t!(
                    "A quota is a whole number, up to 4,294,967,295.",
                    "配额须是整数，最大 4,294,967,295。"
                ));
            };
            let quotas = Some(Quotas { daily_tokens, class_daily_tokens, seat_mib, class_mib })
                .filter(|it| *it != usual);
            let request = request("PUT", &path).json(&quotas);
            spawn_local(async move { _ = office.change(request).await.map(|_| ui::close_dialog()) });
        });
    }

    async fn replace_link(self) {
        let warning = t!(
            "The old link stops working on every computer, and the class code changes. Students stay. Whoever has the new link is the teacher, and can read all that the students have shared.",
            "旧链接在所有电脑上都会失效，班级码也会更换，已加入的学生不受影响。拿到新链接的人就是老师，可以看到学生分享的全部内容。"
        );
        let Some(answer) =
            self.confirmed(t!("Make a new link", "生成新链接"), warning, "POST", "/teacher").await
        else {
            return;
        };
        let Admission { token, class, .. } = match answer.json().await {
            Ok(admission) => admission,
            Err(error) => return ui::alert(&error.sentence()),
        };
        ui::show_dialog(class.title(), move || {
            let how = t!(
                "Give this to the class's teacher alone. It is shown only now.",
                "请只把它交给这个班的老师。链接只显示这一次。"
            );
            vec![
                ui::paragraph("", how),
                ui::copyable(t!("Recovery link", "恢复链接"), &format!("teacher/recover/{token}")),
            ]
            .into_any()
        });
    }

    async fn erase_synced(self) {
        let warning = t!(
            "The encrypted copies that its members sync and back up are erased. A device that still has a course puts it back. A student who has lost theirs cannot get it back.",
            "成员同步和备份的加密副本将被清除。仍保有课程的设备会重新上传；已经丢失设备的学生将无法找回。"
        );
        self.confirmed(t!("Erase synced data", "清除同步数据"), warning, "DELETE", "/synced").await;
    }

    async fn delete(self) {
        let warning = t!(
            "The class and all that its members shared, synced or backed up are erased from the server. This cannot be undone.",
            "班级以及成员分享、同步和备份的全部内容将从服务器删除，无法恢复。"
        );
        self.confirmed(t!("Delete the class", "删除班级"), warning, "DELETE", "").await;
    }

    async fn confirmed(
        self,
        action: &str,
        warning: &str,
        method: &str,
        rest: &str,
    ) -> Option<relay::Response> {
        let (request, title) = (request(method, &self.path(rest)), title(&self.class.read_value()));
        if ui::confirm(&title, warning, action).await { self.office.change(request).await } else { None }
    }
}

fn title(Class { name, course, .. }: &Class) -> String {
    if name.is_empty() { course.clone() } else { format!("{name} · {course}") }
}

fn describe(quotas: Quotas) -> String {
    let [member, class] = [quotas.daily_tokens, quotas.class_daily_tokens].map(|it| amount(it.into()));
    let [seat, all] = [quotas.seat_mib, quotas.class_mib].map(|mib| size(u64::from(mib) << 20));
    tf!(
        "{member} tokens a day and {seat} for each member, {class} and {all} for the class.",
        "每位成员每天 {member} token、{seat} 空间，全班每天 {class} token、{all} 空间。"
    )
}
