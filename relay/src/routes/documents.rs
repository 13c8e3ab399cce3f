//! Course documents, which the teacher's browser has already turned into pages of text.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use wengu_protocol::class::{Document, Listing, View};

use super::admission::turn_to_read;
use super::class::{check_filled, check_id, edit};
use super::extract::{Body, Path};
use crate::class::{Class, Member, Teacher, shelf};
use crate::error::{Code, Error, Result};
use crate::limits;
use crate::state::Relay;
use crate::store::Write;

/// `GET /api/class/documents/{id}`
pub async fn show(
    State(relay): State<Arc<Relay>>,
    member: Member,
    headers: HeaderMap,
    Path(id): Path,
) -> Result<impl IntoResponse> {
    let _turn = turn_to_read(&relay, &headers).await?;
    let stored = relay.store.get(&shelf(member.class_id()), &key(&id)?).await?;
    let (_, json) = stored.ok_or_else(|| Error::new(Code::NotFound, "The class has no such document."))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], json))
}

/// `PUT /api/class/documents/{id}`
pub async fn put(
    State(relay): State<Arc<Relay>>,
    teacher: Teacher,
    Path(id): Path,
    Body(document): Body<Document, { limits::DOCUMENT_BYTES }>,
) -> Result<Json<View>> {
    let key = key(&id)?;
    check_filled("The document's name", &document.name, limits::FILE_NAME_CHARS)?;
    let bytes = document.pages.iter().map(String::len).sum();
    let add = |class: &mut Class| {
        class.documents.retain(|listing| listing.id != id);
        if class.documents.len() >= limits::DOCUMENTS {
            return Err(Error::new(
                Code::Full,
                format!("A class can hold at most {} documents.", limits::DOCUMENTS),
            ));
        }
        class.documents.push(Listing { id: id.clone(), name: document.name.clone(), bytes });
        Ok(Some(Write::json(&key, &document)))
    };
    edit(&relay.store, teacher, add).await
}

/// `DELETE /api/class/documents/{id}`
pub async fn remove(State(relay): State<Arc<Relay>>, teacher: Teacher, Path(id): Path) -> Result<Json<View>> {
    let key = key(&id)?;
    let remove = |class: &mut Class| {
        class.documents.retain(|listing| listing.id != id);
        Ok(Some(Write::delete(&key)))
    };
    edit(&relay.store, teacher, remove).await
}

fn key(id: &str) -> Result<String> {
    check_id("A document", id).map(|()| format!("document/{id}"))
}
