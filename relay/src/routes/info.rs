//! What the app must know about this relay, and the model files that it may load from it.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio_util::io::ReaderStream;
use wengu_protocol::info::{self, Info};

use super::extract::Path;
use crate::access::Caller;
use crate::class::Member;
use crate::error::{Code, Error, Result, not_found};
use crate::hub::HubFile;
use crate::provider::Status;
use crate::state::Relay;

/// `GET /api/info`
pub async fn info(State(relay): State<Arc<Relay>>) -> Json<Info> {
    let (model, config) = (relay.provider.model(), &relay.config);
    let embedder = |name: &str| {
        let [model, tokenizer] = embedder_files(name);
        info::Embedder {
            name: name.to_owned(),
            model_url: url(&model.name()),
            tokenizer_url: url(&tokenizer.name()),
            english_only: name.to_lowercase().contains("all-minilm"),
            download: relay.hub.progress(&model),
        }
    };
    Json(Info {
        version: env!("CARGO_PKG_VERSION").into(),
        provider: format!("{:?}", config.provider).to_lowercase(),
        model: model.name,
        status: match model.status {
            Status::Downloading(progress) => info::Status::Downloading(progress),
            Status::Starting => info::Status::Starting,
            Status::Ready(_) => info::Status::Ready,
            Status::Failed { message } => info::Status::Failed { message },
        },
        window: model.window,
        budget: model.budget as usize,
        max_output_tokens: model.max_output_tokens,
        tiny: model.tiny,
        english_only: model.english_only,
        notes: model.notes,
        reading: model.reading,
        sees: model.sees,
        transcribes: relay.transcriber().model().sees,
        needs_credential: config.needs_credential(),
        public_url: config.public_origin(),
        tokenizer: model.tokenizer.map(|it| info::Tokenizer { url: url(&it.name), template: it.template }),
        embedder: config.embedder().map(embedder),
    })
}

/// `GET /models/{*name}`. Only the files that [`info()`] names are served: a request cannot choose a download.
pub async fn model_file(State(relay): State<Arc<Relay>>, Path(name): Path) -> Result<Response> {
    let mut embedder = relay.config.embedder().into_iter().flat_map(embedder_files);
    let path = if let Some(tokenizer) = relay.provider.model().tokenizer.filter(|it| it.name == name) {
        tokenizer.path
    } else if let Some(file) = embedder.find(|file| file.name() == name) {
        // In a task of its own, the download goes on for the next student if this one leaves.
        let download = tokio::spawn(async move { relay.hub.fetch(&file).await });
        download.await.expect("a download does not panic").map_err(|error| {
            log!("{error:#}");
            Error::new(Code::DownloadFailed, format!("The relay could not download {name}."))
        })?
    } else {
        return Err(not_found());
    };
    let file = tokio::fs::File::open(path).await.map_err(|_| not_found())?;
    let length = file.metadata().await.map_err(|_| not_found())?.len();
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(&name).first_or_octet_stream().to_string()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CACHE_CONTROL, "public, max-age=2592000".to_owned()),
    ];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file, 1 << 16))).into_response())
}

fn embedder_files(name: &str) -> [HubFile; 2] {
    let model = HubFile::named(name).unwrap_or_else(|| HubFile::new(name, "onnx/model_quantized.onnx"));
    let tokenizer = model.beside("tokenizer.json");
    [model, tokenizer]
}

fn url(name: &str) -> String {
    format!("/models/{name}")
}

/// `GET /api/me`
pub async fn me(caller: Caller) -> Json<Value> {
    let role = match caller {
        Caller::Guest => "guest",
        Caller::Operator => "operator",
        Caller::Staff => "staff",
        Caller::Member(Member::Teacher(_)) => "teacher",
        Caller::Member(Member::Student(_)) => "student",
    };
    Json(json!({ "role": role }))
}
