//! Counting with what a server knows: its chat template, and its own count of a prompt.

use crate::{Counter, Role};

/// The tokens that a chat template adds to the texts of a prompt.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Template {
    /// Once: around the system text, and to open the reply.
    pub base: u16,
    /// Around each of the user's messages.
    pub user: u16,
    /// Around each of the assistant's.
    pub assistant: u16,
}

impl Template {
    /// A template that adds so many tokens once, for each user message and for each reply.
    pub fn new(base: u16, user: u16, assistant: u16) -> Self {
        Self { base, user, assistant }
    }

    /// A counter that frames messages as this template does, and leaves their text to `count`.
    pub fn around(self, count: impl Fn(&str) -> usize) -> impl Counter {
        Framed(self, count)
    }
}

struct Framed<F>(Template, F);

impl<F: Fn(&str) -> usize> Counter for Framed<F> {
    fn count(&self, text: &str) -> usize {
        self.1(text)
    }

    fn framing(&self, role: Option<Role>) -> usize {
        usize::from(match role {
            None => self.0.base,
            Some(Role::User) => self.0.user,
            Some(Role::Assistant) => self.0.assistant,
        })
    }
}

/// Whether an estimate is so close to the budget that the provider's own count is worth a call.
pub fn is_near_limit(estimated: usize, budget: usize) -> bool {
    estimated >= budget - budget / 6
}

/// The budget to assemble to instead, if a prompt `estimated` to fit was `counted` and does not.
pub fn tighter_budget(estimated: usize, counted: usize, budget: usize) -> Option<usize> {
    /// What goes may be counted more fairly than what stays.
    const MARGIN: f64 = 0.95;
    (counted > budget).then(|| (MARGIN * estimated as f64 * budget as f64 / counted as f64) as usize)
}
