//! What went wrong at the relay, and how to say it to a student.

use wengu_protocol::refusal::{Code, Refusal};

use crate::i18n::Lang;
use crate::prelude::*;

#[derive(Clone, Debug, Default)]
pub struct Error {
    /// Zero when no answer came.
    pub status: u16,
    pub code: Option<Code>,
    pub message: String,
    pub body: String,
}

impl Error {
    pub fn parse(status: u16, body: String) -> Error {
        let reason = serde_json::from_str(&body).ok().map(|refusal: Refusal| refusal.error);
        let (code, message) = reason.map(|reason| (reason.finest_code(), reason.message)).unzip();
        Error { status, code, message: message.unwrap_or_default(), body }
    }

    pub(crate) fn unreachable() -> Error {
        Error::default()
    }

    pub(crate) fn interrupted() -> Error {
        Error { code: Some(Code::StreamInterrupted), ..Error::default() }
    }

    pub(crate) fn no_model() -> Error {
        Error { code: Some(Code::ModelUnavailable), ..Error::default() }
    }

    pub fn sentence(&self) -> String {
        let Error { status, message, .. } = self;
        match self.code.unwrap_or(Code::Unknown) {
            Code::Unknown if *status == 0 && message.is_empty() => {
                t!("The server cannot be reached. Check your connection.", "连不上服务器，请检查网络。")
            }
            Code::StreamInterrupted => t!("The reply was cut off.", "回答中断了。"),
            Code::Unauthorized => t!(
                "This server needs you to join a class or enter an access key.",
                "使用这台服务器需要先加入班级或输入访问密钥。"
            ),
            Code::Forbidden => t!("You are not allowed to do that.", "你没有权限这样做。"),
            Code::ForeignOrigin => t!(
                "The server does not accept this address. Open the one it printed when it started.",
                "服务器不接受这个地址，请使用它启动时显示的地址。"
            ),
            Code::NoSuchClass => t!("No class has this code.", "没有找到这个班级码。"),
            Code::NicknameTaken => {
                t!("Someone in the class has this nickname.", "班里已经有人用这个昵称了。")
            }
            Code::JoiningClosed => t!(
                "This class is closed to new students. Ask your teacher to open it.",
                "这个班级已停止加入，请让老师重新开放。"
            ),
            Code::StaleState => {
                t!("Another device keeps changing this course.", "另一台设备正在不断修改这门课。")
            }
            Code::PromptTooLong => {
                t!(
                    "This is too long for the model. Try a shorter question.",
                    "内容超出了模型的长度限制，请缩短问题。"
                )
            }
            Code::RateLimited => t!("Too many requests. Wait a minute.", "请求太频繁，请等一分钟。"),
            Code::QuotaExceeded => {
                t!("You have used today's allowance. It renews tomorrow.", "今天的用量已经用完，明天会恢复。")
            }
            Code::ClassQuotaExceeded => t!(
                "Your class has used today's allowance. It renews tomorrow.",
                "全班今天的用量已经用完，明天会恢复。"
            ),
            Code::ProviderRateLimited | Code::ProviderOverloaded => {
                t!("The model is busy. Wait a moment.", "模型正忙，请稍等片刻。")
            }
            Code::ProviderAuth => t!(
                "The model's provider refused the server's key. Whoever runs the server needs to check it.",
                "模型服务商拒绝了服务器的密钥，请联系服务器管理员检查。"
            ),
            Code::ProviderBilling => t!(
                "The account with the model's provider is out of credit. Tell whoever runs the server.",
                "模型服务商的账户余额不足，请联系服务器管理员。"
            ),
            Code::ProviderUnreachable => t!("The server cannot reach the model.", "服务器连不上模型。"),
            Code::ModelCannotSee => {
                t!("This server's model cannot see pictures.", "这台服务器的模型看不了图片。")
            }
            Code::ModelLoading => t!("The model is still starting.", "模型还在启动。"),
            Code::StoreUnavailable => {
                t!("The server's database is not answering.", "服务器的数据库没有响应。")
            }
            Code::StoreFull => t!(
                "The server's storage is full. Your work is safe on this device. Tell whoever runs the server.",
                "服务器的存储空间已满。你的内容仍保存在这台设备上，请联系服务器管理员。"
            ),
            Code::Busy => t!("The server is busy. Try again in a moment.", "服务器正忙，请稍后再试。"),
            Code::RequestTimeout => {
                t!("Sending took too long. Check your connection.", "发送超时了，请检查网络。")
            }
            Code::NicknameNeedsLetter => {
                t!("The nickname needs a letter or a digit.", "昵称里至少要有一个文字或数字。")
            }
            Code::NicknameTooLong => t!("The nickname is too long.", "昵称太长了。"),
            Code::ClassFull => t!("The class is full. Tell your teacher.", "班级已满，请告诉老师。"),
            Code::BadPicture => t!("This picture cannot be read.", "这张图片无法读取。"),
            Code::PictureTooLarge => t!("This picture is too large.", "这张图片太大了。"),
            Code::TooManyPictures => t!("Send fewer pictures at a time.", "一次发送的图片太多了。"),
            Code::SpaceFull => t!(
                "This course is too large to sync any more. Your work is safe on this device.",
                "这门课太大，无法继续同步。你的内容仍保存在这台设备上。"
            ),
            Code::SeatStorageFull => t!(
                "Your space on the server is full. Forget some photos, or stop syncing an old course.",
                "你在服务器上的空间已满。请遗忘一些照片，或停止同步旧课程。"
            ),
            Code::ClassStorageFull => t!(
                "Your class's space on the server is full. Tell your teacher.",
                "班级在服务器上的空间已满，请告诉老师。"
            ),
            Code::TooManySpaces => t!(
                "Too many courses began syncing today. The rest can tomorrow.",
                "今天开始同步的课程太多，其余的明天再同步。"
            ),
            Code::TooManyMessages => {
                t!("You have sent many messages this hour. Try again later.", "这一小时发的消息太多了，请稍后再发。")
            }
            Code::TooManyAtOnce => {
                t!("You are sending too much at once. Wait a moment.", "同时发送的内容太多，请稍等片刻。")
            }
            Code::TooManyWrongCodes => t!(
                "Many wrong codes were tried here. Check yours, and try again in a minute.",
                "这里输错班级码的次数太多。请核对班级码，一分钟后再试。"
            ),
            Code::NewcomersQuotaExceeded => t!(
                "Those who joined today have used their allowance. It renews tomorrow.",
                "今天新加入的同学已用完当天的用量，明天会恢复。"
            ),
            Code::PictureDeclined => t!("The model declined to read this picture.", "模型拒绝识别这张图片。"),
            Code::ReplyTooLong => {
                t!("The reply went on for too long, and was stopped.", "回答持续太久，已经停止。")
            }
            Code::ModelUnavailable => t!(
                "The model did not start. Tell whoever runs the server.",
                "模型未能启动，请联系服务器管理员。"
            ),
            // The app's own words, for what went wrong on this side.
            Code::Unknown if *status == 0 => message,
            // The relay's words have the particulars, and are English.
            _ if !message.is_empty() && Lang::current() == Lang::En => message,
            Code::TooLarge => t!("It is too large for the server.", "内容太大，超出了服务器的上限。"),
            Code::Full => t!("The server has no room for more.", "服务器上的空间已满，请联系服务器管理员。"),
            Code::NotFound => t!("The server no longer has that.", "服务器上已经没有这项内容了。"),
            Code::ProviderError => t!("The model reported an error.", "模型出错了，请重试。"),
            _ => {
                return tf!(
                    "The server gave an unexpected answer ({status}).",
                    "服务器返回了意外的结果（{status}）。"
                );
            }
        }
        .into()
    }
}
