//! The rectangle of columns that a picture or a page shows.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::Serialize;

use crate::map::{Block, CHUNK, MAX_SIDE, Map, Pos};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Area {
    pub(crate) x: u16,
    pub(crate) y: u16,
    pub(crate) width: u16,
    pub(crate) height: u16,
}

impl Area {
    /// The part of `wanted` that is on the map, or else the whole map.
    pub(crate) fn on(map: &Map, wanted: Option<Self>) -> anyhow::Result<Self> {
        let (width, height) = (map.width(), map.height());
        let whole = Self { x: 0, y: 0, width, height };
        let Some(wanted) = wanted else { return Ok(whole) };
        let off = || anyhow::anyhow!("--area {wanted} is off the map, which is {width}x{height}");
        whole.overlap(wanted).ok_or_else(off)
    }

    /// The square that reaches `radius` from `centre`, moved and cut so that it lies on the map.
    pub(super) fn around(map: &Map, centre: Pos, radius: u16) -> Self {
        let [width, height] = [map.width(), map.height()].map(|side| side.min(2 * radius + 1));
        let x = centre.x.saturating_sub(radius).min(map.width() - width);
        let y = centre.y.saturating_sub(radius).min(map.height() - height);
        Self { x, y, width, height }
    }

    pub(crate) fn columns(self) -> Range<u16> {
        self.x..self.x + self.width
    }

    pub(crate) fn rows(self) -> Range<u16> {
        self.y..self.y + self.height
    }

    pub(crate) fn contains(self, at: Pos) -> bool {
        self.columns().contains(&at.x) && self.rows().contains(&at.y)
    }

    /// The map's blocks that reach into the area: each one's corner, and its part inside.
    pub(crate) fn blocks(self, map: &Map) -> impl Iterator<Item = (Pos, &Block, Self)> {
        const SIDE: u16 = CHUNK as u16;
        map.blocks().filter_map(move |(corner, block)| {
            let whole = Self { x: corner.x, y: corner.y, width: SIDE, height: SIDE };
            Some((corner, block, self.overlap(whole)?))
        })
    }

    fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.columns().end.min(other.columns().end).saturating_sub(x);
        let height = self.rows().end.min(other.rows().end).saturating_sub(y);
        (width > 0 && height > 0).then_some(Self { x, y, width, height })
    }
}

impl FromStr for Area {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Vec<&str> = text.trim().trim_matches(['[', ']']).split(',').collect();
        let [x, y, width, height] = parts[..] else {
            return Err("an area is X,Y,WIDTH,HEIGHT".into());
        };
        let number = |text: &str, least: u16| {
            let number = text.trim().parse().ok().filter(|it| (least..=MAX_SIDE).contains(it));
            number.ok_or(format!("`{text}` is not a whole number from {least} to {MAX_SIDE}"))
        };
        let (x, y) = (number(x, 0)?, number(y, 0)?);
        Ok(Self { x, y, width: number(width, 1)?, height: number(height, 1)? })
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}
