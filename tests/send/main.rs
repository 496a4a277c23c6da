//! The send planner, through its public API.

mod cases;
mod model;
