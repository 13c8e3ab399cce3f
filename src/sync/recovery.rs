//! A backup is the list of a learner's paired courses, sealed under a code that a person can copy by hand.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::keys::{Keys, Nonce, mac};
use crate::Error;

/// Crockford's Base32, which has no I, L, O or U.
const SYMBOLS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// These hold 110 random bits, and two more symbols check them.
const RANDOM: usize = 22;
const LENGTH: usize = 24;
const GROUP: usize = 4;

const VERSION: u32 = 1;
const NAME: &str = "backup";

/// It is shown as six groups of four symbols.
#[derive(Clone, PartialEq)]
pub struct RecoveryCode([u8; LENGTH]);

/// Why some text is no code.
#[derive(Debug, PartialEq)]
pub enum Mistyped {
    /// It has this many letters and digits.
    Length(usize),
    /// One of them is wrong.
    Symbol,
}

/// All that a new browser needs in order to fetch a learner's courses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Backup {
    /// The learner's name, if they gave one.
    pub learner: String,
    /// Oldest first.
    pub courses: Vec<BackedUp>,
}

/// What a pairing link would hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BackedUp {
    /// The course's pairing secret.
    pub secret: String,
    /// Its class token, or else the access key, or nothing.
    pub credential: String,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    backup: T,
}

impl Backup {
    /// This list as a device leaves it that has the courses in `own`, and had `listed` these secrets before.
    /// What only other devices have stays.
    pub fn updated(&self, own: Self, listed: &[String]) -> Self {
        let mut courses = self.courses.clone();
        courses.retain(|old| {
            !listed.contains(&old.secret) || own.courses.iter().any(|it| it.secret == old.secret)
        });
        for course in own.courses {
            match courses.iter_mut().find(|old| old.secret == course.secret) {
                Some(old) => *old = course,
                None => courses.push(course),
            }
        }
        Self { learner: if own.learner.is_empty() { self.learner.clone() } else { own.learner }, courses }
    }
}

impl RecoveryCode {
    /// The number of letters and digits in a code.
    pub const LENGTH: usize = LENGTH;

    /// A new code, from fresh randomness.
    pub fn new(random: [u8; RANDOM]) -> Self {
        let mut code = [0; LENGTH];
        for (symbol, byte) in code.iter_mut().zip(random) {
            *symbol = byte % 32;
        }
        let check = Self(code).derive("wengu recovery 1 check");
        code[RANDOM..].copy_from_slice(&[check[0] % 32, check[1] % 32]);
        Self(code)
    }

    /// Reads a code as people copy one: in any case or width, with any spacing, O for 0 and I or L for 1.
    pub fn parse(text: &str) -> Result<Self, Mistyped> {
        let typed: Vec<_> = text.chars().map(crate::text::fold).filter(char::is_ascii_alphanumeric).collect();
        let value = |symbol: &char| match symbol.to_ascii_uppercase() {
            'O' => Some(0),
            'I' | 'L' => Some(1),
            symbol => SYMBOLS.iter().position(|&known| char::from(known) == symbol).map(|value| value as u8),
        };
        let values: Vec<_> = typed.iter().map(value).collect::<Option<_>>().ok_or(Mistyped::Symbol)?;
        let values: [u8; LENGTH] = values.try_into().map_err(|_| Mistyped::Length(typed.len()))?;
        let code = Self::new(std::array::from_fn(|at| values[at]));
        if code.0 == values { Ok(code) } else { Err(Mistyped::Symbol) }
    }

    /// What the relay knows the backup by.
    pub fn space(&self) -> String {
        self.keys().space()
    }

    /// The backup as the relay keeps it.
    pub fn seal(&self, backup: &Backup, nonce: Nonce) -> String {
        let json =
            serde_json::to_string(&Versioned { version: VERSION, backup }).expect("it holds only text");
        self.keys().seal(NAME, &json, nonce)
    }

    /// Reads what [`seal`](Self::seal) wrote.
    pub fn open(&self, sealed: &str) -> Result<Backup, Error> {
        let (json, damaged) =
            (self.keys().open(NAME, sealed)?, |it: serde_json::Error| Error::Damaged(it.to_string()));
        match serde_json::from_str::<Versioned<serde::de::IgnoredAny>>(&json).map_err(damaged)?.version {
            VERSION => Ok(serde_json::from_str::<Versioned<Backup>>(&json).map_err(damaged)?.backup),
            newer => Err(Error::NewerFormat(newer)),
        }
    }

    fn keys(&self) -> Keys {
        Keys::new(&self.derive("wengu recovery 1 secret"))
    }

    fn derive(&self, purpose: &str) -> [u8; 32] {
        let mut key = [0; 32];
        key[..RANDOM].copy_from_slice(&self.0[..RANDOM]);
        mac(&key, purpose)
    }
}

impl fmt::Display for RecoveryCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (at, &value) in self.0.iter().enumerate() {
            let gap = if at > 0 && at % GROUP == 0 { "-" } else { "" };
            write!(f, "{gap}{}", char::from(SYMBOLS[usize::from(value)]))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code() -> RecoveryCode {
        RecoveryCode::new(std::array::from_fn(|at| at as u8))
    }

    fn backup() -> Backup {
        let course = BackedUp { secret: "secret".into(), credential: "s.token".into() };
        Backup { learner: "小林".into(), courses: vec![course] }
    }

    #[test]
    fn a_code_is_read_as_people_copy_it() {
        let shown = code().to_string();
        assert!(shown.starts_with("0123-4567-89AB-CDEF-GHJK-MN"), "{shown}");
        let wide = |c: char| char::from_u32(u32::from(c) + 0xfee0).unwrap();
        for typed in [
            shown.to_lowercase().replace('-', " "),
            format!("恢复码：{}\n", shown.replace('0', "O").replace('1', "l")),
            shown.chars().map(wide).collect(),
        ] {
            assert!(RecoveryCode::parse(&typed) == Ok(code()), "{typed}");
        }
    }

    #[test]
    fn a_slip_is_told_from_a_code_that_is_not_known() {
        let shown = code().to_string();
        assert_eq!(RecoveryCode::parse(&shown[1..]).err(), Some(Mistyped::Length(23)));
        for slip in [shown.replacen('8', "B", 1), shown.replacen("45", "54", 1), shown.replacen('C', "U", 1)]
        {
            assert_eq!(RecoveryCode::parse(&slip).err(), Some(Mistyped::Symbol), "{slip}");
        }
    }

    #[test]
    fn only_its_code_opens_a_backup() {
        let sealed = code().seal(&backup(), [7; 24]);
        assert_eq!(code().open(&sealed), Ok(backup()));
        assert!(RecoveryCode::new([9; RANDOM]).open(&sealed).is_err());
    }

    #[test]
    fn a_device_takes_only_its_own_courses_off_the_list() {
        let of = |secrets: &[&str]| Backup {
            courses: secrets
                .iter()
                .map(|&it| BackedUp { secret: it.into(), credential: String::new() })
                .collect(),
            ..Backup::default()
        };
        let listed = ["kept".to_owned(), "deleted".to_owned()];
        let updated = of(&["kept", "deleted", "elsewhere"]).updated(of(&["kept", "new"]), &listed);
        assert_eq!(updated, of(&["kept", "elsewhere", "new"]));
    }

    #[test]
    fn a_backup_of_version_1_opens() {
        assert_eq!(code().open(include_str!("fixtures/backup-1.txt").trim()), Ok(backup()));
    }
}
