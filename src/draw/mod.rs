//! Pictures of a map and its ticks, and the signs and colours that the replay page shares.

mod area;
mod canvas;
mod encode;
mod figures;
mod film;
mod ground;
mod kind;
mod layers;
mod legend;
pub(crate) mod palette;
mod passage;
mod picture;
mod shape;
mod text;
mod who;

pub(crate) use area::Area;
pub(crate) use encode::{Format, write_picture};
pub(crate) use film::{Film, Framing, Layout};
pub(crate) use kind::Kind;
pub(crate) use layers::{is_building, layers_in};
pub(crate) use passage::{Passage, passages};
pub(crate) use picture::Picture;
pub(crate) use text::text;
pub(crate) use who::{Names, nobody};
