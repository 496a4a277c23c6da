//! Watchers in groups, by where they stand and how they see.

mod all;
mod budget;
mod direct;
mod far;
mod group;
mod key;
mod march;
mod near;
mod target_layers;
mod unpacked;
mod upcoming;
mod walker;

pub(super) use all::Groups;
pub(super) use key::GroupKey;
