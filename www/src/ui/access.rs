//! Asking for the server's access key.

use crate::prelude::*;

/// Keeps the key, and says so, if the server knows it.
pub async fn enter_access_key() -> bool {
    let label = t!("From whoever runs this server", "请向服务器管理员索取");
    let Some(text) = ui::Question::secret(t!("Access key", "访问密钥"), label).ask().await else {
        return false;
    };
    // People paste the whole link that holds the key.
    let key = text.rsplit("#access=").next().unwrap_or_default().trim();
    let checked = relay::Request::new("GET", "/api/me").bearer(Some(key.into())).send().await;
    match &checked {
        Ok(_) => relay::set_access_key(Some(key)),
        Err(error) if error.status == 401 => {
            ui::alert(t!("The server does not know that key.", "服务器不认识这个密钥。"))
        }
        Err(error) => ui::alert(&error.sentence()),
    }
    checked.is_ok()
}
