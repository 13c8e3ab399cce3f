use super::{Flaw, check};

/// A unit's summary has to keep every qualifier of its source.
#[track_caller]
fn unit(source: &str, good: &[&str], bad: &[&str]) {
    judge(source, source, good, bad);
}

#[track_caller]
fn judge(source: &str, kept: &str, good: &[&str], bad: &[&str]) {
    for summary in good {
        assert_eq!(check(summary, source, kept), Ok(()), "{summary}");
    }
    for summary in bad {
        assert_ne!(check(summary, source, kept), Ok(()), "{summary}");
    }
}

#[test]
fn numbers_keep_their_signs_units_and_places() {
    unit(
        "In our set-up the variable X ranges from -20 ℃ to 80 ℃ with an error of ±0.5 ℃.",
        &["X ranges from −20 °C to 80 °C, error ±0.5 °C.", "X: -20℃ to 80℃ (±0.5℃)."],
        &[
            "X ranges from 20 ℃ to 80 ℃, error ±0.5 ℃.",
            "X ranges from -20 ℃ to 80 ℃, error 0.5 ℃.",
            "X ranges from -20 ℃ to 80 °F, error ±0.5 ℃.",
            "X ranges from -20 ℃ to 80 ℃, error ±0.05 ℃.",
            "X ranges from 80 ℃ to -20 ℃, error ±0.5 ℃.",
            "X ranges from -20 ℃ to 80 ℃.",
            "Y ranges from -20 ℃ to 80 ℃, error ±0.5 ℃.",
            "Ranges from -20 ℃ to 80 ℃, error ±0.5 ℃.",
        ],
    );
    unit(
        "我们这次实验里，小车的质量是５千克，砝码的质量是三千克。",
        &["小车5千克，砝码3千克。", "砝码三千克，小车五千克。"],
        &["小车3千克，砝码5千克。", "小车5克，砝码3千克。", "小车5千克，砝码四千克。"],
    );
    unit("The supply gives 1,500 mV.", &["Supply: 1500 mV."], &["Supply: 1500 MV.", "Supply: 1.500 mV."]);
    unit("She bought three spoons.", &["Bought 3 spoons."], &["Bought four spoons.", "Bought 3 forks."]);
}

#[test]
fn what_is_counted_stays_though_its_adjectives_may_go() {
    unit(
        "A crate holds 12 ripe melons and 4 large boxes. A melon is worth 3 points and a box is worth 7 points.",
        &["Crate: 4 boxes, 12 melons; a box is 7 points, a melon 3 points."],
        &[
            "Crate: 12 boxes, 4 melons; a box is 7 points, a melon 3 points.",
            "Crate: 4 boxes, 12 melons; a box is 3 points, a melon 7 points.",
        ],
    );
    unit(
        "The lawn covers 20 square metres.",
        &["Lawn: 20 square metres."],
        &["Lawn: 20 metres.", "Lawn: 20."],
    );
    unit(
        "The bath is at 20 degrees Celsius.",
        &["Bath at 20 degrees Celsius."],
        &["Bath at 20 degrees Fahrenheit."],
    );
    unit("The lamp takes 5 V and the motor takes 3 A.", &["Motor 3 A, lamp 5 V."], &["Motor 5 V, lamp 3 A."]);
    unit(
        "一共有120名学生，每辆车最多可以坐45人。",
        &["120名学生，每辆车最多45人。"],
        &["120名学生，每辆车45人。"],
    );
}

#[test]
fn formulas_keep_their_shape() {
    unit(
        "The capacitance is defined as C = Q / U for any capacitor.",
        &["Capacitance: C=Q/U."],
        &["Capacitance: C=U/Q.", "Capacitance: C=Q*U.", "Capacitance: Q=C/U."],
    );
    unit("So the energy is E = mc^2 here.", &["Energy E = mc²."], &["Energy E = mc^3.", "Energy E = mc."]);
}

#[test]
fn dates_stay() {
    unit(
        "My exam is on Friday 3 June, and the lab is on 2026-05-12.",
        &["Exam Friday 3 June; lab 2026-05-12."],
        &[
            "Exam Monday 3 June; lab 2026-05-12.",
            "Exam Friday 3 July; lab 2026-05-12.",
            "Exam Friday 3 June; lab 2026-12-05.",
        ],
    );
    unit("我的考试安排在下周三。", &["考试在下周三。"], &["考试在下周四。", "考试在周三。", "考试在明天。"]);
}

#[test]
fn comparisons_keep_their_direction() {
    unit(
        "The voltage must be no more than 5 V.",
        &["Voltage at most 5 V.", "Voltage ≤ 5 V."],
        &["Voltage at least 5 V.", "Voltage 5 V.", "Voltage < 5 V."],
    );
    unit(
        "Here the tension is greater than the weight.",
        &["Tension exceeds weight."],
        &["Tension is less than weight.", "Weight is greater than tension."],
    );
    unit(
        "平行板电容与面积成正比，与距离成反比。",
        &["电容与面积成正比，与距离成反比。"],
        &["电容与面积成反比，与距离成正比。", "电容与面积成正比。"],
    );
}

#[test]
fn negations_stay_where_they_were() {
    unit(
        "Please don't give me the answer directly, and don't use calculus.",
        &["Don't give the answer; no calculus."],
        &["Don't give the answer.", "Don't give the answer; use calculus.", "Give the answer; no calculus."],
    );
    unit(
        "不要直接给答案，也不要用微积分。",
        &["别给答案，不用微积分。"],
        &["别给答案，用微积分。", "别给答案。"],
    );
    unit(
        "Mass is conserved.",
        &["Mass is conserved."],
        &["Mass isn't conserved.", "Mass is conserved, not lost."],
    );
}

#[test]
fn a_longer_source_may_be_left_out_but_not_changed() {
    judge(
        "Capacitance is C = Q/U. It depends on the area. It does not depend on U. The plates are 2 mm \
         apart and the battery gives 9 V.",
        "",
        &["Capacitance depends on area; plates 2 mm apart.", "Capacitance does not depend on U."],
        &["Capacitance depends on U.", "The plates are 9 mm apart.", "The battery gives 2 mm."],
    );
}

#[test]
fn failures_are_not_summaries() {
    let source = "The acceleration of gravity is g = 9.8 m/s² near the ground.";
    assert_eq!(check("", source, ""), Err(Flaw::Unfinished));
    assert_eq!(check("The acceleration of", source, ""), Err(Flaw::Unfinished));
    assert_eq!(check("The acceleration is g = 9.", source, ""), Err(Flaw::Changed));
    assert_eq!(check("Rate limit reached, try again later.", source, ""), Err(Flaw::Unrelated));
    assert_eq!(check("抱歉，我帮不了你。", source, ""), Err(Flaw::Unrelated));
    assert_eq!(check("...", source, ""), Err(Flaw::Unfinished));
}
