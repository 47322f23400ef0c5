//! What each command does.

pub mod assist;
pub mod drafting;
pub mod explain;
pub mod fix;
pub mod inputs;
pub mod list;
pub mod paste;
pub mod testing;
