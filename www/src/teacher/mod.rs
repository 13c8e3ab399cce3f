//! The teacher's pages.

use crate::prelude::*;

pub fn page() -> AnyView {
    ui::masthead(ui::nothing())
}

/// One student's memory graph. `open` is given the turn or document that a node came from.
pub fn memory_graph(_graph: wengu::Graph, _open: Callback<wengu::Id>) -> AnyView {
    ui::nothing()
}
