//! What went wrong at the relay, and how to say it to a student.

use serde_json::Value;

use crate::prelude::*;

#[derive(Clone, Debug, Default)]
pub struct Error {
    /// Zero when no answer came.
    pub status: u16,
    /// The relay's stable code.
    pub kind: String,
    pub message: String,
    pub body: String,
}

impl Error {
    pub fn parse(status: u16, body: String) -> Error {
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        let field = |name: &str| json["error"][name].as_str().unwrap_or_default().to_owned();
        Error { status, kind: field("code"), message: field("message"), body }
    }

    pub(crate) fn unreachable() -> Error {
        Error { kind: "unreachable".into(), ..Error::default() }
    }

    pub(crate) fn interrupted() -> Error {
        Error { kind: "stream_interrupted".into(), ..Error::default() }
    }

    pub fn sentence(&self) -> String {
        let Error { status, message, .. } = self;
        match self.kind.as_str() {
            "unreachable" => {
                t!("The server cannot be reached. Check your connection.", "连不上服务器，请检查网络。")
            }
            "stream_interrupted" => t!("The reply was cut off.", "回答中断了。"),
            "unauthorized" => t!(
                "This server needs you to join a class or enter an access key.",
                "使用这台服务器需要先加入班级或输入访问密钥。"
            ),
            "forbidden" => t!("You are not allowed to do that.", "你没有权限这样做。"),
            "foreign_origin" => t!(
                "The server does not accept this address. Open the one it printed when it started.",
                "服务器不接受这个地址，请使用它启动时显示的地址。"
            ),
            "no_such_class" => t!("No class has this code.", "没有找到这个班级码。"),
            "nickname_taken" => t!("Someone in the class has this nickname.", "班里已经有人用这个昵称了。"),
            "stale_state" => {
                t!("Another device keeps changing this course.", "另一台设备正在不断修改这门课。")
            }
            "prompt_too_long" => {
                t!(
                    "This is too long for the model. Try a shorter question.",
                    "内容超出了模型的长度限制，请缩短问题。"
                )
            }
            "rate_limited" => t!("Too many requests. Wait a minute.", "请求太频繁，请等一分钟。"),
            "quota_exceeded" => {
                t!("You have used today's allowance. It renews tomorrow.", "今天的用量已经用完，明天会恢复。")
            }
            "class_quota_exceeded" => t!(
                "Your class has used today's allowance. It renews tomorrow.",
                "全班今天的用量已经用完，明天会恢复。"
            ),
            "provider_rate_limited" | "provider_overloaded" => {
                t!("The model is busy. Wait a moment.", "模型正忙，请稍等片刻。")
            }
            "provider_auth" => t!(
                "The model's provider refused the server's key. Whoever runs the server needs to check it.",
                "模型服务商拒绝了服务器的密钥，请联系服务器管理员检查。"
            ),
            "provider_billing" => t!(
                "The account with the model's provider is out of credit. Tell whoever runs the server.",
                "模型服务商的账户余额不足，请联系服务器管理员。"
            ),
            "provider_unreachable" => t!("The server cannot reach the model.", "服务器连不上模型。"),
            // Only the relay's own words give the limit.
            "too_large" | "full" => return tf!("{message}", "超出了服务器的上限（{message}）"),
            "model_loading" => t!("The model is still starting.", "模型还在启动。"),
            "store_unavailable" => t!("The server's database is not answering.", "服务器的数据库没有响应。"),
            _ if message.is_empty() => {
                return tf!(
                    "The server gave an unexpected answer ({status}).",
                    "服务器返回了意外的结果（{status}）。"
                );
            }
            _ => return tf!("{message}", "服务器报告了错误：{message}"),
        }
        .into()
    }
}
