//! One export for each [`Action`]. Each takes the time last, as milliseconds and an offset.

use wasm_bindgen::prelude::*;

use super::{Engine, Reply, moment, parse};
use crate::Action;

#[wasm_bindgen]
impl Engine {
    pub fn onboard(&mut self, field: &str, text: String, ms: f64, offset: i16) -> Reply {
        self.act(Action::Onboard { field: parse(field)?, text }, ms, offset)
    }

    pub fn pin(&mut self, unit: &str, ms: f64, offset: i16) -> Reply {
        self.act(Action::Pin { unit: unit.parse()? }, ms, offset)
    }

    pub fn unpin(&mut self, unit: &str, ms: f64, offset: i16) -> Reply {
        self.act(Action::Unpin { unit: unit.parse()? }, ms, offset)
    }

    pub fn edit(&mut self, unit: &str, text: String, ms: f64, offset: i16) -> Reply {
        self.act(Action::Edit { unit: unit.parse()?, text }, ms, offset)
    }

    pub fn dispute(&mut self, unit: &str, ms: f64, offset: i16) -> Reply {
        self.act(Action::Dispute { unit: unit.parse()? }, ms, offset)
    }

    pub fn keep(&mut self, unit: &str, ms: f64, offset: i16) -> Reply {
        self.act(Action::Keep { unit: unit.parse()? }, ms, offset)
    }

    #[wasm_bindgen(js_name = markMistake)]
    pub fn mark_mistake(&mut self, reply: String, ms: f64, offset: i16) -> Reply {
        self.act(Action::MarkMistake { reply: reply.into() }, ms, offset)
    }

    pub fn review(&mut self, unit: &str, rating: u8, ms: f64, offset: i16) -> Reply {
        self.act(Action::Review { unit: unit.parse()?, rating }, ms, offset)
    }

    pub fn retract(&mut self, turn: String, ms: f64, offset: i16) -> Reply {
        self.act(Action::Retract { turn: turn.into() }, ms, offset)
    }

    pub fn undo(&mut self, cause: String, ms: f64, offset: i16) -> Reply {
        self.act(Action::Undo { cause: cause.into() }, ms, offset)
    }

    #[wasm_bindgen(js_name = newSession)]
    pub fn new_session(&mut self, ms: f64, offset: i16) -> Reply {
        self.act(Action::NewSession, ms, offset)
    }

    pub fn solve(&mut self, session: String, solved: bool, ms: f64, offset: i16) -> Reply {
        self.act(Action::Solve { session: session.into(), solved }, ms, offset)
    }

    #[wasm_bindgen(js_name = setConcepts)]
    pub fn set_concepts(&mut self, names: Vec<String>, ms: f64, offset: i16) -> Reply {
        self.act(Action::Concepts { names }, ms, offset)
    }

    pub fn set(&mut self, key: String, value: String, ms: f64, offset: i16) -> Reply {
        self.act(Action::Set { key, value }, ms, offset)
    }

    fn act(&mut self, action: Action, ms: f64, offset: i16) -> Reply {
        let change = self.memory.act(action, moment(ms, offset))?;
        Ok(self.commit(change))
    }
}
