//! A link for another device, to copy or to scan.

use std::fmt::Write;

use qrcodegen::{QrCode, QrCodeEcc};

use crate::prelude::*;

/// The blank border that scanners need, in modules.
const QUIET_ZONE: i32 = 4;

/// The link to `path` as a QR code beside `parts`, and as text under them.
pub fn invitation(label: &str, path: &str, mut parts: Vec<AnyView>) -> AnyView {
    let link = address(path);
    parts.push(copyable(label, path));
    if ["//127.", "//localhost", "//[::1]"].iter().any(|host| link.contains(host)) {
        let words = t!(
            "This address works on this computer only. For other devices, start the server with --public-url.",
            "这个地址只能在本机打开。要让其他设备访问，请用 --public-url 启动服务器。"
        );
        parts.push(ui::paragraph("banner warn", words));
    }
    ui::group("invitation", vec![qr_code(&link), ui::group("stack", parts)])
}

pub fn copyable(label: &str, path: &str) -> AnyView {
    let link = address(path);
    let shown = ui::element("input", &[("readonly", ""), ("aria-label", label), ("value", &link)], vec![]);
    ui::group("line-form", vec![shown, ui::button(t!("Copy", "复制"), "", move || ui::copy(&link))])
}

pub fn address(path: &str) -> String {
    let public = relay::info().and_then(|info| info.public_url);
    format!("{}/#/{path}", public.unwrap_or_else(browser::origin))
}

fn qr_code(link: &str) -> AnyView {
    let Ok(code) = QrCode::encode_binary(link.as_bytes(), QrCodeEcc::Medium) else { return ui::nothing() };
    let side = code.size() + 2 * QUIET_ZONE;
    let mut svg = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {side} {side}'><path d='");
    for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
        if code.get_module(x - QUIET_ZONE, y - QUIET_ZONE) {
            _ = write!(svg, "M{x} {y}h1v1h-1z");
        }
    }
    let source = format!("data:image/svg+xml,{svg}' shape-rendering='crispEdges'/></svg>");
    ui::element("img", &[("class", "qr"), ("alt", t!("QR code", "二维码")), ("src", &source)], vec![])
}
