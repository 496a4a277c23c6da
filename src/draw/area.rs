//! The rectangle of columns that a picture or a page shows.

use crate::map::{Block, CHUNK, MAX_SIDE, Map, Pos, Rect};

/// The part of `wanted` that is on the map, or else the whole map.
pub(crate) fn area_on(map: &Map, wanted: Option<Rect>) -> anyhow::Result<Rect> {
    let (width, height) = (map.width(), map.height());
    let whole = Rect::new(0, 0, width, height);
    let Some(wanted) = wanted else { return Ok(whole) };
    whole.overlap(wanted).ok_or_else(|| {
        anyhow::anyhow!("--area {} is off the map, which is {width}x{height}", area_text(wanted))
    })
}

/// The square that reaches `radius` from `centre`, moved and cut so that it lies on the map.
pub(super) fn area_around(map: &Map, centre: Pos, radius: u16) -> Rect {
    let [width, height] = [map.width(), map.height()].map(|side| side.min(2 * radius + 1));
    let x = centre.x.saturating_sub(radius).min(map.width() - width);
    let y = centre.y.saturating_sub(radius).min(map.height() - height);
    Rect { x, y, width, height }
}

/// The map's blocks that reach into the area: each one's corner, and its part inside.
pub(crate) fn blocks_in(map: &Map, area: Rect) -> impl Iterator<Item = (Pos, &Block, Rect)> {
    map.blocks().filter_map(move |(corner, block)| {
        let whole = Rect::new(corner.x, corner.y, CHUNK as u16, CHUNK as u16);
        Some((corner, block, area.overlap(whole)?))
    })
}

/// Reads what `--area` takes.
pub(crate) fn parse_area(text: &str) -> Result<Rect, String> {
    let parts: Vec<&str> = text.trim().trim_matches(['[', ']']).split(',').collect();
    let [x, y, width, height] = parts[..] else {
        return Err("an area is X,Y,WIDTH,HEIGHT".into());
    };
    let number = |text: &str, least: u16| {
        let number = text.trim().parse().ok().filter(|it| (least..=MAX_SIDE).contains(it));
        number.ok_or(format!("`{text}` is not a whole number from {least} to {MAX_SIDE}"))
    };
    Ok(Rect::new(number(x, 0)?, number(y, 0)?, number(width, 1)?, number(height, 1)?))
}

pub(crate) fn area_text(Rect { x, y, width, height }: Rect) -> String {
    format!("{x},{y},{width},{height}")
}
