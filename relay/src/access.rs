//! Who is asking. A credential is the operator's access key, or a token that a class gave out.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, ensure};
use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::request::Parts;

use crate::class::{Member, Student, Teacher};
use crate::config::{self, Config};
use crate::error::{Code, Error, Result, unauthorized};
use crate::net::header;
use crate::secret::{self, Hash};
use crate::state::Relay;
use crate::store::{Batch, Store, Write};

/// Someone who may use the model. As an extractor it turns everyone else away.
pub enum Caller {
    /// Anyone at all, on a relay that only this computer can reach.
    Guest,
    Operator,
    /// Someone with the key for teachers, which is the access key without its power over the school.
    Staff,
    Member(Member),
}

impl FromRequestParts<Arc<Relay>> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, relay: &Arc<Relay>) -> Result<Self> {
        if let Some(token) = credential(&parts.headers) {
            if relay.access_key == Some(Hash::of(token)) {
                return Ok(Self::Operator);
            }
            if relay.teacher_key == Some(Hash::of(token)) {
                return Ok(Self::Staff);
            }
            if let Some(member) = Member::find(&relay.store, token).await? {
                return Ok(Self::Member(member));
            }
        }
        // SDKs insist on sending some key, so a wrong one is no worse than none.
        if relay.config.needs_credential() { Err(unauthorized()) } else { Ok(Self::Guest) }
    }
}

impl Caller {
    pub fn member(&self) -> Option<&Member> {
        match self {
            Self::Member(member) => Some(member),
            Self::Guest | Self::Operator | Self::Staff => None,
        }
    }
}

/// Whoever has the access key. A private relay that has no key is its one user's to run.
pub struct Operator;

impl FromRequestParts<Arc<Relay>> for Operator {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, relay: &Arc<Relay>) -> Result<Self> {
        match Caller::from_request_parts(parts, relay).await? {
            Caller::Operator => Ok(Self),
            Caller::Guest if relay.access_key.is_none() => Ok(Self),
            Caller::Guest => Err(unauthorized()),
            Caller::Staff | Caller::Member(_) => {
                Err(Error::new(Code::Forbidden, "This needs the relay's access key."))
            }
        }
    }
}

impl FromRequestParts<Arc<Relay>> for Member {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, relay: &Arc<Relay>) -> Result<Self> {
        Self::find(&relay.store, credential(&parts.headers).unwrap_or_default())
            .await?
            .ok_or_else(unauthorized)
    }
}

impl FromRequestParts<Arc<Relay>> for Teacher {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, relay: &Arc<Relay>) -> Result<Self> {
        match Member::from_request_parts(parts, relay).await? {
            Member::Teacher(teacher) => Ok(teacher),
            Member::Student(_) => Err(Error::new(Code::Forbidden, "Only the class's teacher can do this.")),
        }
    }
}

impl FromRequestParts<Arc<Relay>> for Student {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, relay: &Arc<Relay>) -> Result<Self> {
        match Member::from_request_parts(parts, relay).await? {
            Member::Student(student) => Ok(student),
            Member::Teacher(_) => {
                Err(Error::new(Code::Forbidden, "Only a student of the class can do this."))
            }
        }
    }
}

pub fn credential(headers: &HeaderMap) -> Option<&str> {
    let bearer = header(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    bearer.map(|(_, token)| token.trim()).or_else(|| header(headers, "x-api-key"))
}

/// The hash of the key in an environment variable.
pub fn chosen_key(variable: &str) -> anyhow::Result<Option<Hash>> {
    let Some(key) = config::variable(variable) else { return Ok(None) };
    let usable = key.len() >= 12 && key.bytes().all(|byte| byte.is_ascii_graphic());
    ensure!(usable, "{variable} must be at least 12 ASCII characters, without spaces");
    Ok(Some(Hash::of(&key)))
}

/// Finds the access key's hash in the environment or the store, or makes a key and shows it this once.
pub async fn establish_key(
    config: &Config,
    store: &Store,
    address: SocketAddr,
) -> anyhow::Result<Option<Hash>> {
    if let Some(key) = chosen_key("WENGU_ACCESS_KEY")? {
        ensure!(!config.new_access_key, "WENGU_ACCESS_KEY sets the access key: change that to replace it");
        return Ok(Some(key));
    }
    if !config.needs_credential() {
        return Ok(None);
    }
    let key = secret::fresh_secret();
    let kept = offer(store, &Hash::of(&key), config.new_access_key).await.ok().flatten();
    let kept = kept.context("cannot keep the access key in the store")?;
    if kept == Hash::of(&key) {
        let site = config.public_origin().unwrap_or_else(|| match address.ip().is_unspecified() {
            true => format!("http://THIS-COMPUTER:{}", address.port()),
            false => format!("http://{address}"),
        });
        println!(
            "Keep this link: it is shown only once.\n  {site}/#access={key}\n\
             It lets teachers create classes, and opens the school's page, from which any class can be taken over.\n\
             To give teachers the first power without the second, set WENGU_TEACHER_KEY."
        );
    } else {
        log!("Teachers need the access link from the first start. If it is lost, pass --new-access-key.");
    }
    Ok(Some(kept))
}

/// Of several relays that start together on one store, the first to write wins and all use its key.
async fn offer(store: &Store, hash: &Hash, replace: bool) -> Result<Option<Hash>> {
    const KEY: &str = "access-key";
    store.create(Store::OWN_SHELF).await?;
    let write = Write::json(KEY, hash);
    let write = if replace { write } else { write.expecting(0) };
    store.write(Store::OWN_SHELF, Batch::of([write])).await?;
    Ok(store.get_json(Store::OWN_SHELF, KEY).await?.map(|(_, hash)| hash))
}
