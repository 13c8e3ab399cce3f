//! A text file's bytes to its text. Chinese Windows saves GBK or Big5, which no browser API tells apart.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned()
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn each_way_of_saving_gives_the_same_text() {
        let utf16: Vec<_> = "\u{feff}电容器".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16), "电容器");
        assert_eq!(decode("\u{feff}电容器".as_bytes()), "电容器");
        assert_eq!(decode(b"\xb5\xe7\xc8\xdd\xc6\xf7\xb5\xc4\xd7\xf7\xd3\xc3\xca\xc7\xb4\xa2\xb4\xe6\xb5\xe7\xba\xc9\xa1\xa3"), "电容器的作用是储存电荷。");
        assert_eq!(decode(b"\xb9\x71\xae\x65\xbe\xb9\xaa\xba\xa7\x40\xa5\xce\xac\x4f\xc0\x78\xa6\x73\xb9\x71\xb2\xfc\xa1\x43"), "電容器的作用是儲存電荷。");
    }
}
