//! Line icons on a grid of 24.

use crate::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Attach,
    Camera,
    Chat,
    Check,
    Class,
    Close,
    Copy,
    Document,
    Down,
    Edit,
    Graph,
    Heart,
    Memory,
    Menu,
    Moon,
    Next,
    Notebook,
    Pin,
    Plus,
    Previous,
    Retry,
    Search,
    Send,
    Settings,
    Source,
    Stop,
    Sun,
    Trash,
}

pub fn icon(icon: Icon) -> AnyView {
    let path = match icon {
        Icon::Attach => {
            "M18 11l-6.5 6.5a4 4 0 0 1-6-6L13 4a2.8 2.8 0 0 1 4 4l-7.5 7.5a1.4 1.4 0 0 1-2-2L14 7"
        }
        Icon::Camera => "M3 8h4l2-3h6l2 3h4v11H3zM8.5 13a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0",
        Icon::Chat => "M4 5h16v11H10l-4 4v-4H4z",
        Icon::Check => "M5 13l4 4L19 7",
        Icon::Class => "M2 9l10-5 10 5-10 5zM6 11.5V17c4 3 8 3 12 0v-5.5",
        Icon::Close => "M6 6l12 12M18 6L6 18",
        Icon::Copy => "M9 9h11v11H9zM5 15H4V4h11v1",
        Icon::Document => "M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h5",
        Icon::Down => "M7 10l5 5 5-5",
        Icon::Edit => "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
        Icon::Graph => "M3 9h5v6H3zM16 3h5v6h-5zM16 15h5v6h-5zM8 12h4M16 6h-4v12h4",
        Icon::Heart => "M12 20l-7-7a4.6 4.6 0 0 1 7-6 4.6 4.6 0 0 1 7 6z",
        Icon::Memory => "M6 3h12v18l-6-5-6 5z",
        Icon::Menu => "M4 7h16M4 12h16M4 17h16",
        Icon::Moon => "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
        Icon::Next => "M10 7l5 5-5 5",
        Icon::Notebook => "M5 3h14v18H5zM9 3v18M12.5 8.5l3 3M15.5 8.5l-3 3",
        Icon::Pin => "M8 3h8M10 3v6l-4 5h12l-4-5V3M12 14v7",
        Icon::Plus => "M12 5v14M5 12h14",
        Icon::Previous => "M14 7l-5 5 5 5",
        Icon::Retry => "M19 8a8 8 0 1 0 1 5M20 3v5h-5",
        Icon::Search => "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L21 21",
        Icon::Send => "M12 19V5M6 11l6-6 6 6",
        Icon::Settings => "M4 7h16M4 17h16M9 4v6M15 14v6",
        Icon::Source => "M9 5L4 10l5 5M4 10h10a6 6 0 0 1 6 6v3",
        Icon::Stop => "M7 7h10v10H7z",
        Icon::Sun => "M3 18h18M7 18a5 5 0 0 1 10 0M12 6v3M4.5 10.5l2 2M19.5 10.5l-2 2",
        Icon::Trash => "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14",
    };
    let svg = format!(r#"<svg viewBox="0 0 24 24"><path d="{path}"/></svg>"#);
    view! { <span class="icon" aria-hidden="true" inner_html=svg></span> }.into_any()
}
