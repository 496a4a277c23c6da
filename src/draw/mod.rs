//! Pictures of a map and its ticks, and the signs and colours that the replay page shares.

mod area;
mod canvas;
mod cell_kind;
mod encode;
mod figures;
mod film;
mod ground;
mod heights;
mod layers;
mod legend;
mod names;
pub(crate) mod palette;
mod passage;
mod picture;
mod shape;
mod side_view;
mod text;
mod timing;

pub(crate) use area::{area_on, area_text, blocks_in, parse_area};
pub(crate) use cell_kind::CellKind;
pub(crate) use encode::write_picture;
pub(crate) use film::{Film, Framing, Layout};
pub(crate) use heights::{Altitude, FloorRange, has_heights};
pub(crate) use layers::{is_building, layers_in};
pub(crate) use names::{Names, nobody};
pub(crate) use passage::{Passage, passages};
pub(crate) use picture::Picture;
pub(crate) use text::text;
pub(crate) use timing::{Format, Timing};
