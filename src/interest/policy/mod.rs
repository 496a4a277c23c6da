//! The policies, on a row of bits. Lone watchers and team members take the same steps.

mod cap;
mod linger;
mod pair;
mod steps;
mod watcher;

pub(super) use linger::{planes_for, put_stay, stays};
pub(super) use pair::{Concealment, Pair};
pub(super) use steps::{Policies, conceal, keep};
pub(super) use watcher::Watcher;
