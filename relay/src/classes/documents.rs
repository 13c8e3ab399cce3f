//! Course documents, which the teacher's browser has already turned into pages of text.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::member::{Member, Teacher};
use super::{Class, check_filled, edit, shelf};
use crate::error::{Code, Result};
use crate::http::{Body, Path};
use crate::store::Write;
use crate::{Relay, limits, secret};

#[derive(Serialize, Deserialize)]
pub struct Document {
    name: String,
    pages: Vec<String>,
}

/// A document's line in the class's list.
#[derive(Serialize, Deserialize)]
pub(super) struct Listing {
    id: String,
    name: String,
    bytes: usize,
}

/// `GET /api/class/documents/{id}`
pub async fn show(
    State(relay): State<Arc<Relay>>,
    member: Member,
    Path(id): Path,
) -> Result<impl IntoResponse> {
    let stored = relay.store.get(&shelf(member.class_id()), &key(&id)?).await?;
    let (_, json) = stored.ok_or_else(|| Code::NotFound.because("The class has no such document."))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json))
}

/// `PUT /api/class/documents/{id}`
pub async fn put(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Path(id): Path,
    Body(document): Body<Document, { limits::DOCUMENT_BYTES }>,
) -> Result<Json<Value>> {
    let key = key(&id)?;
    check_filled("The document's name", &document.name, limits::FILE_NAME_CHARS)?;
    let bytes = document.pages.iter().map(String::len).sum();
    let add = |class: &mut Class| {
        class.documents.retain(|listing| listing.id != id);
        if class.documents.len() >= limits::DOCUMENTS {
            return Err(
                Code::Full.because(format!("A class can hold at most {} documents.", limits::DOCUMENTS))
            );
        }
        class.documents.push(Listing { id: id.clone(), name: document.name.clone(), bytes });
        Ok(Some(Write::json(&key, &document)))
    };
    edit(&relay.store, teacher, add).await
}

/// `DELETE /api/class/documents/{id}`
pub async fn remove(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Path(id): Path,
) -> Result<Json<Value>> {
    let key = key(&id)?;
    let remove = |class: &mut Class| {
        class.documents.retain(|listing| listing.id != id);
        Ok(Some(Write::delete(&key)))
    };
    edit(&relay.store, teacher, remove).await
}

fn key(id: &str) -> Result<String> {
    let invalid = || Code::BadRequest.because("A document's id must be 1 to 128 letters, digits, - or _.");
    secret::is_id(id).then(|| format!("document/{id}")).ok_or_else(invalid)
}
