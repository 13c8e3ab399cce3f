//! What the app must know about this relay, and the model files that it may load from it.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio_util::io::ReaderStream;

use crate::Relay;
use crate::error::{Code, Result};
use crate::http::{self, Path};
use crate::hub::HubFile;

/// `GET /api/info`
pub async fn info(State(relay): State<Arc<Relay>>) -> Json<Value> {
    let model = relay.provider.model();
    let mut info = json!(model);
    info["version"] = env!("CARGO_PKG_VERSION").into();
    info["provider"] = json!(relay.config.provider);
    info["needsCredential"] = relay.config.needs_credential().into();
    info["publicUrl"] = relay.config.public_origin().into();
    info["tokenizer"] = json!(
        model
            .tokenizer
            .map(|tokenizer| json!({ "url": url(&tokenizer.name), "template": tokenizer.template }))
    );
    info["embedder"] = json!(relay.config.embedder().map(|name| {
        let [model, tokenizer] = embedder_files(name);
        json!({
            "name": name,
            "modelUrl": url(&model.name()),
            "tokenizerUrl": url(&tokenizer.name()),
            "englishOnly": name.to_lowercase().contains("all-minilm"),
            "download": relay.hub.progress(&model),
        })
    }));
    Json(info)
}

/// `GET /models/{*name}`. Only the files that [`info`] names are served: a request cannot choose a download.
pub async fn model_file(State(relay): State<Arc<Relay>>, Path(name): Path) -> Result<Response> {
    let mut embedder = relay.config.embedder().into_iter().flat_map(embedder_files);
    let path = if let Some(tokenizer) = relay.provider.model().tokenizer.filter(|it| it.name == name) {
        tokenizer.path
    } else if let Some(file) = embedder.find(|file| file.name() == name) {
        // In a task of its own, the download goes on for the next student if this one leaves.
        let download = tokio::spawn(async move { relay.hub.fetch(&file).await });
        download.await.expect("a download does not panic").map_err(|error| {
            log!("{error:#}");
            Code::DownloadFailed.because(format!("The relay could not download {name}."))
        })?
    } else {
        return Err(http::not_found());
    };
    let file = tokio::fs::File::open(path).await.map_err(|_| http::not_found())?;
    let length = file.metadata().await.map_err(|_| http::not_found())?.len();
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(&name).first_or_octet_stream().to_string()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CACHE_CONTROL, "public, max-age=2592000".to_owned()),
    ];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file, 1 << 16))).into_response())
}

fn embedder_files(repository: &str) -> [HubFile; 2] {
    ["onnx/model_quantized.onnx", "tokenizer.json"].map(|file| HubFile::new(repository, file))
}

fn url(name: &str) -> String {
    format!("/models/{name}")
}
