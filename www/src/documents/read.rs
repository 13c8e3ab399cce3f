//! From a file to the text of its pages, or to a sentence that says why not.

use js_sys::{Array, JsString, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::File;
use wengu::limits::DOCUMENT_BYTES;
use wengu_course::pictures::UNREAD;

use crate::prelude::*;

const FILE_BYTES: usize = 200 << 20;
/// A file with no pages of its own is cut into pages of about this size, so that a citation points somewhere.
const PAGE_BYTES: usize = 3000;

#[derive(Clone)]
struct Reading {
    name: String,
    done: u32,
    total: Option<u32>,
}

static READING: Global<Option<Reading>> = global();

/// A scan is taken only if the tutor `can_see` its pages.
pub async fn read(file: &File, can_see: bool) -> Result<Vec<String>, String> {
    let (name, media) = (file.name(), file.type_());
    let extension =
        name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    READING.set(Some(Reading { name, done: 0, total: None }));
    let pages = match extension.as_str() {
        _ if media.starts_with("image/") || extension == "heic" => Err(refusal("picture")),
        "doc" | "ppt" | "xls" | "xlsx" | "odt" | "rtf" | "wps" | "pages" | "epub" | "zip" => {
            Err(refusal("format"))
        }
        _ if file.size() > FILE_BYTES as f64 => Err(refusal("large_file")),
        "pdf" => pdf(file).await,
        "docx" => read_with("docx", file).await,
        "pptx" => read_with("pptx", file).await,
        "ipynb" => read_with("notebook", file).await,
        // UTF-16 can take twice the bytes of the text that it holds.
        _ if file.size() > 2.0 * DOCUMENT_BYTES as f64 => Err(refusal("too_large")),
        _ => plain_text(file).await,
    };
    READING.set(None);
    match pages? {
        pages if pages.iter().any(|page| !page.trim().is_empty()) => Ok(pages),
        // Its size tells one scan from another, as their words would.
        pages if extension == "pdf" && can_see => {
            Ok(vec![format!("{UNREAD}page] (a scan of {} bytes)", file.size()); pages.len()])
        }
        _ => Err(refusal(if extension == "pdf" { "scan" } else { "empty" })),
    }
}

/// How far the file that is being read has got.
pub fn progress() -> AnyView {
    let view = ui::live(|| {
        let Some(Reading { name, done, total }) = READING.get() else { return ui::nothing() };
        let words = match total {
            Some(total) => {
                tf!("Reading {name}: page {done} of {total}", "正在读取 {name}：第 {done} 页，共 {total} 页")
            }
            None => tf!("Reading {name}…", "正在读取 {name}…"),
        };
        ui::group(
            "row small",
            vec![ui::span("grow", &words), ui::progress(&name, done.into(), total.map(u64::from))],
        )
    });
    ui::group("reading", vec![view])
}

/// A reader gives the pages, or one text if the file has no pages of its own.
async fn read_with(reader: &str, file: &File) -> Result<Vec<String>, String> {
    let read = browser::lazy(reader, "read", &[file.into(), DOCUMENT_BYTES.into()]).await;
    let read = read.map_err(|error| refusal(&code(&error)))?;
    Ok(read.as_string().map_or_else(|| strings(&read), |text| paginate(&text)))
}

async fn plain_text(file: &File) -> Result<Vec<String>, String> {
    let bytes = Uint8Array::from(&ui::read_file(file).await?[..]);
    let decoding =
        async { browser::call(&browser::wasm_module("decoder").await?, "decode", &[bytes.into()]).await };
    let text = decoding.await.map_err(|error| refusal(&code(&error)))?.as_string().unwrap_or_default();
    if text.contains(['\0', '\u{fffd}']) { Err(refusal("garbled")) } else { Ok(paginate(&text)) }
}

fn strings(pages: &JsValue) -> Vec<String> {
    Array::from(pages).iter().filter_map(|page| page.as_string()).collect()
}

/// How many parts the readers have marked as unread.
pub fn unread_parts(pages: &[String]) -> usize {
    pages.iter().map(|page| page.matches(UNREAD).count()).sum()
}

async fn pdf(file: &File) -> Result<Vec<String>, String> {
    let report = Closure::<dyn Fn(u32, u32)>::new(|done, total| {
        if let Some(reading) = &mut *READING.write() {
            (reading.done, reading.total) = (done, Some(total));
        }
    });
    let mut password = None;
    loop {
        let arguments =
            [file.into(), DOCUMENT_BYTES.into(), report.as_ref().clone(), password.as_deref().into()];
        match browser::lazy("pdf", "read", &arguments).await.map_err(|error| code(&error)) {
            Ok(pages) => return Ok(strings(&pages)),
            Err(code) if code == "password" => {
                let label = match password {
                    None => t!("This PDF needs its password", "这份 PDF 需要密码"),
                    Some(_) => t!("That password was wrong. Try again", "密码不对，请再试一次"),
                };
                let answer = ui::Question::secret(&file.name(), label).action(t!("Open", "打开")).ask().await;
                password = Some(answer.ok_or_else(|| refusal(&code))?);
            }
            Err(code) => return Err(refusal(&code)),
        }
    }
}

/// Cuts text at the ends of paragraphs, or failing that of lines. However a file was saved, the same words
/// give the same pages, and so the same document.
fn paginate(text: &str) -> Vec<String> {
    let text =
        String::from(JsString::from(text).normalize("NFC")).replace("\r\n", "\n").replace('\u{a0}', " ");
    let mut pages = vec![String::new()];
    for line in text.split(['\n', '\r', '\u{c}']).map(str::trim_end) {
        let page = pages.last_mut().expect("there is always a page to write on");
        if line.is_empty() && (page.is_empty() || page.ends_with("\n\n")) {
            continue;
        }
        page.extend([line, "\n"]);
        if page.len() > if line.is_empty() { PAGE_BYTES } else { 2 * PAGE_BYTES } {
            pages.push(String::new());
        }
    }
    pages.iter().map(|page| page.trim_end().to_owned()).filter(|page| !page.is_empty()).collect()
}

fn code(error: &JsValue) -> String {
    browser::property(error, "code").as_string().unwrap_or_default()
}

fn refusal(code: &str) -> String {
    match code {
        "large_file" => return ui::over_limit(FILE_BYTES),
        "too_large" => return ui::over_limit(DOCUMENT_BYTES),
        "inflates" => {
            t!(
                "It unpacks to far more than any real document does: the limit is 64 MB.",
                "它解压后的体积远远超出正常文档，上限是 64 MB。"
            )
        }
        "garbled" => t!(
            "It has unreadable characters (�). Save it again with the encoding UTF-8, or remove them if they are in the text itself.",
            "它含有无法识别的字符（�）。请用 UTF-8 编码另存；如果文字里本来就有这些字符，请删去后再试。"
        ),
        "picture" => t!(
            "A picture cannot be a course document. Use a file that has text.",
            "图片不能作为课程资料，请使用含有文字的文件。"
        ),
        "format" => t!(
            "Only PDF, DOCX, PPTX, notebooks, Markdown and text are read. Save it as a PDF.",
            "只能读取 PDF、DOCX、PPTX、Jupyter 笔记本、Markdown 和文本文件，请先另存为 PDF。"
        ),
        "scan" => t!(
            "It is a scan with no text in it. Run it through text recognition (OCR) first.",
            "这是没有文字的扫描件，请先做文字识别（OCR）。"
        ),
        "empty" => t!("It has no text.", "其中没有文字。"),
        "password" => t!("It cannot be read without its password.", "没有密码无法读取。"),
        "damaged" => t!(
            "It is damaged or encrypted, or is not the kind of file that its name says.",
            "文件已损坏或已加密，或者内容与扩展名不符。"
        ),
        _ => t!(
            "The reader for this kind of file did not load. Check your connection, and reload.",
            "读取这类文件的组件未能加载，请检查网络后刷新页面。"
        ),
    }
    .into()
}
