//! A picture in a prompt. The relay checks its form and passes it on, and never decodes or fetches one.

use serde::Deserialize;

use crate::error::{Code, Error, Result};
use crate::limits::{MIB, PICTURE_BYTES};

/// Each format that both protocols take, and how its files begin in Base64.
const FORMATS: [(&str, &str); 4] =
    [("image/jpeg", "/9j/"), ("image/png", "iVBORw0KGg"), ("image/webp", "UklGR"), ("image/gif", "R0lGOD")];

#[derive(Deserialize)]
pub struct Picture {
    #[serde(alias = "mediaType")]
    pub media_type: String,
    /// In Base64.
    pub data: String,
}

impl Picture {
    /// What one is taken to cost where the provider does not say. Most models charge less for a photo.
    pub const TOKENS: u32 = 3000;

    pub fn check(&self) -> Result<()> {
        if self.data.len() > PICTURE_BYTES {
            let message = format!("A picture is larger than {} MiB in Base64.", PICTURE_BYTES / MIB);
            return Err(Error::new(Code::PictureTooLarge, message));
        }
        let problem = match FORMATS.iter().find(|(media_type, _)| *media_type == self.media_type) {
            None => "A picture must be image/jpeg, image/png, image/webp or image/gif.",
            Some(_) if !is_base64(&self.data) => "A picture's data must be plain Base64, with its padding.",
            Some((_, start)) if !self.data.starts_with(start) => "A picture's data is not of its media type.",
            Some(_) => return Ok(()),
        };
        Err(Error::new(Code::BadPicture, problem))
    }
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    text.len().is_multiple_of(4)
        && text.len() - digits.len() <= 2
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/')
}
