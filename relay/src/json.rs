//! JSON answers that may be large.

use std::io::{self, Write};

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

/// As `axum::Json`, whose buffer would double for the last few bytes after a large record.
pub fn answer(value: &impl Serialize) -> Response {
    ([(CONTENT_TYPE, "application/json")], encode(value)).into_response()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut buffer = Buffer(Vec::new());
    serde_json::to_writer(&mut buffer, value).expect("the relay's answers can be written");
    buffer.0
}

/// It grows by a sixteenth at a time.
struct Buffer(Vec<u8>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let needed = self.0.len() + bytes.len();
        if needed > self.0.capacity() {
            self.0.reserve_exact(bytes.len() + (needed / 16).max(256));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_large_answer_takes_little_more_room_than_its_bytes() {
        let value = ["x".repeat(1 << 20), "\"电\"".to_owned()];
        let bytes = super::encode(&value);
        assert_eq!(bytes, serde_json::to_vec(&value).unwrap());
        assert!(bytes.capacity() < bytes.len() + bytes.len() / 10);
    }
}
