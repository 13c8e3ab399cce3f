//! How much the relay accepts. Each limit is far above real use; docs/limits.md lists them.

pub use wengu_protocol::class::{MOST_CONCEPTS, NAME_CHARS, RULES_CHARS};

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

/// The values in one request's JSON, each of which takes far more room once it is parsed.
pub const JSON_VALUES: usize = 400_000;

pub const CHAT_BYTES: usize = 8 * MIB;
pub const CHAT_PICTURES: usize = 20;
/// In Base64. Anthropic takes no more.
pub const PICTURE_BYTES: usize = 5 * MIB;
/// A provider that sends more for one reply is running away.
pub const REPLY_BYTES: usize = 64 * MIB;
pub const REPLY_TEXT_BYTES: usize = MIB;
/// A member's prompt may be this many times the budget, since the relay's estimate leans high.
pub const PROMPT_BUDGETS: u32 = 4;
/// However small the budget, a prompt may take this much: not every call is a question.
pub const LEAST_PROMPT_TOKENS: u32 = 16_000;

pub const SETTINGS_BYTES: usize = 2 * MIB;
pub const JOIN_BYTES: usize = 4096;
pub const FILE_NAME_CHARS: usize = 300;
pub const NICKNAME_CHARS: usize = 40;
pub const DOCUMENTS: usize = 100;
pub const DOCUMENT_BYTES: usize = 20 * MIB;
pub const CLASS_BYTES: usize = 256 * MIB;
pub const STUDENTS: usize = 2000;
pub const SHARE_BYTES: usize = 4 * MIB;
pub const MESSAGE_BYTES: usize = 32 * 1024;
pub const MESSAGES_AN_HOUR: u32 = 30;
pub const ASSIGNMENT_BYTES: usize = 2 * MIB;
/// What a student reports of one problem.
pub const EFFORT_BYTES: usize = 4096;
pub const WORK_BYTES: usize = 256 * 1024;
pub const ROSTER_BYTES: usize = 1024 * MIB;
pub const WRONG_CODES_A_MINUTE: u32 = 30;

pub const PUSH_BYTES: usize = 32 * MIB;
pub const PUSH_RECORDS: usize = 1000;
pub const RECORD_BYTES: usize = 24 * MIB;
pub const SPACE_BYTES: usize = 512 * MIB;
pub const SPACE_RECORDS: usize = 1_000_000;
pub const SYNCED_PICTURE_BYTES: usize = 2 * MIB;
pub const SPACE_PICTURES: usize = 10_000;
pub const SPACE_PICTURES_BYTES: usize = 1024 * MIB;
pub const NEW_SPACES_A_DAY: u32 = 100;
