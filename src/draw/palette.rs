//! The colours of pictures and pages. None carries a meaning without a shape or a brightness.

use serde::{Serialize, Serializer};

/// `0xrrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour(pub(super) u32);

pub(crate) const BACKGROUND: Colour = Colour(0x12151b);
pub(crate) const TEXT: Colour = Colour(0xe8ebf0);
pub(crate) const QUIET: Colour = Colour(0xa3acbb);
/// What the chosen entity can see.
pub(crate) const LIGHT: Colour = Colour(0xffd166);
pub(crate) const ALARM: Colour = Colour(0xff8a5c);
pub(crate) const PASSAGE: Colour = Colour(0x7fe0d0);
pub(super) const EDGE: Colour = Colour(0x39414f);
pub(super) const SHADOW: Colour = Colour(0x000000);

/// From the lowest layer up, and then again.
pub(crate) const FLOORS: [Colour; 3] = [Colour(0x272d38), Colour(0x454f63), Colour(0x383549)];

/// From the lowest floor to the highest, on a map with heights.
pub(crate) const SHADES: [Colour; 64] = {
    let (mut shades, mut step) = ([FLOORS[0]; 64], 0);
    while step < shades.len() {
        let rise = step as u32;
        shades[step].0 += ((rise / 2) << 16) + ((rise * 3 / 2) << 8) + rise * 7 / 4;
        step += 1;
    }
    shades
};
/// What is under a floor, from the side.
pub(crate) const GROUND: Colour = Colour(0x4d566a);

/// After Okabe and Ito's set for colour-blind readers, made lighter for a dark ground. With four
/// shapes, 28 names look different.
pub(crate) const GROUPS: [Colour; 7] = [
    Colour(0x56b4e9),
    Colour(0xf5a623),
    Colour(0xe78fc0),
    Colour(0x2fd0a0),
    Colour(0xf0e442),
    Colour(0xf2f2f2),
    Colour(0xf0703a),
];

pub(super) fn floor(layer: u8) -> Colour {
    FLOORS[usize::from(layer.saturating_sub(1)) % FLOORS.len()]
}

pub(super) fn group(name: u32) -> Colour {
    GROUPS[name as usize % GROUPS.len()]
}

impl Colour {
    pub(super) fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("#{:06x}", self.0))
    }
}
