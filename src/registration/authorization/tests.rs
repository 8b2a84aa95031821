//! Routing against decisions.
