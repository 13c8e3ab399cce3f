//! National helplines. `docs/safeguarding.md` says how they were checked.

use js_sys::{Array, Intl, Object};

use crate::prelude::*;

struct Country {
    /// In English and in Chinese, as are the lines' names.
    name: [&'static str; 2],
    /// How its time zones begin.
    zones: &'static [&'static str],
    lines: &'static [(&'static str, [&'static str; 2])],
    emergency: &'static str,
}

/// Where the time zone tells nothing, the first few are shown, with a directory of the rest.
const COUNTRIES: [Country; 7] = [
    Country {
        name: ["Mainland China", "中国大陆"],
        zones: &["Asia/Shanghai", "Asia/Urumqi", "Asia/Chongqing"],
        lines: &[
            ("12356", ["psychological support", "全国心理援助热线"]),
            ("12355", ["for young people", "青少年服务台"]),
        ],
        emergency: "110",
    },
    Country {
        name: ["US and Canada", "美国、加拿大"],
        zones: &[
            "America/New_York",
            "America/Detroit",
            "America/Indiana",
            "America/Chicago",
            "America/Denver",
            "America/Phoenix",
            "America/Los_Angeles",
            "America/Anchorage",
            "Pacific/Honolulu",
            "America/Halifax",
            "America/Toronto",
            "America/Winnipeg",
            "America/Edmonton",
            "America/Vancouver",
        ],
        lines: &[("988", ["call or text", "可拨打或发短信"])],
        emergency: "911",
    },
    Country {
        name: ["United Kingdom", "英国"],
        zones: &["Europe/London"],
        lines: &[("0800 1111", ["Childline", "Childline"]), ("116 123", ["Samaritans", "Samaritans"])],
        emergency: "999",
    },
    Country {
        name: ["Hong Kong", "香港"],
        zones: &["Asia/Hong_Kong"],
        lines: &[("2896 0000", ["The Samaritans", "撒玛利亚会"])],
        emergency: "999",
    },
    Country {
        name: ["Taiwan", "台湾"],
        zones: &["Asia/Taipei"],
        lines: &[("1925", ["mental health line", "安心专线"])],
        emergency: "110",
    },
    Country {
        name: ["Singapore", "新加坡"],
        zones: &["Asia/Singapore"],
        lines: &[("1767", ["SOS", "SOS"])],
        emergency: "999",
    },
    Country {
        name: ["Australia", "澳大利亚"],
        zones: &["Australia/"],
        lines: &[
            ("1800 55 1800", ["Kids Helpline", "Kids Helpline"]),
            ("13 11 14", ["Lifeline", "Lifeline"]),
        ],
        emergency: "000",
    },
];

/// The student's own country, as far as the browser knows it, with the others folded away.
pub fn list() -> AnyView {
    let options = Intl::DateTimeFormat::new(&Array::new(), &Object::new()).resolved_options();
    let zone = browser::property(&options, "timeZone").as_string().unwrap_or_default();
    let own = COUNTRIES.iter().position(|country| country.zones.iter().any(|start| zone.starts_with(start)));
    // A device's zone is often wrong, so a reader of Chinese is always shown China's lines.
    let is_shown = |at: usize| own.map_or(at < t!(3, 1), |own| at == own) || t!(false, at == 0);
    let countries = |shown: bool| {
        let chosen = COUNTRIES.iter().enumerate().filter(|&(at, _)| is_shown(at) == shown);
        chosen.map(|(_, it)| country(it)).collect::<Vec<_>>()
    };
    let directory =
        [("href", "https://findahelpline.com"), ("target", "_blank"), ("rel", "noopener noreferrer")];
    let mut others = vec![countries(false).into_any()];
    let mut parts = vec![countries(true).into_any()];
    let directory =
        ui::text("a", &directory, t!("Find a line at findahelpline.com", "在 findahelpline.com 查找热线"));
    match own {
        Some(_) => others.push(directory),
        None => parts.push(directory),
    }
    parts.push(ui::folded(t!("Somewhere else", "其他国家和地区"), others));
    parts.into_any()
}

fn country(Country { name, lines, emergency, .. }: &Country) -> AnyView {
    let language = t!(0, 1);
    let line = |number: &str, about: &str| {
        let call = ui::text("a", &[("href", &format!("tel:{}", number.replace(' ', "")))], number);
        ui::element("span", &[], vec![call, format!(" {about}").into_any()])
    };
    let lines = lines.iter().map(|(number, about)| line(number, about[language]));
    let urgent = line(emergency, t!("if you are in danger now", "现在就有危险时拨打"));
    ui::group(
        "line",
        [ui::text("strong", &[], name[language])].into_iter().chain(lines).chain([urgent]).collect(),
    )
}
