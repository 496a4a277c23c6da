//! What `check` finds out. Serialised, it is the JSON output.

use std::collections::BTreeMap;

use serde::Serialize;

use super::parts::Parts;
use crate::import::LoadedMap;
use crate::input::Warning;
use crate::map::{Map, Plane, Pos};

/// How many repeats a message spells out.
const MAX_NAMED: usize = 5;

type Position = (u16, u16, u8);

fn position(at: Pos) -> Position {
    (at.x, at.y, at.layer)
}

/// As in "1 cell" and "2 cells".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of `count` things, and how many more there are.
pub(super) fn listed(things: impl Iterator<Item = String>, count: u64) -> String {
    let list = things.take(MAX_NAMED).collect::<Vec<_>>().join(", ");
    match count.saturating_sub(MAX_NAMED as u64) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

#[derive(Serialize)]
pub(crate) struct Inspection {
    pub width: u16,
    pub height: u16,
    pub layers: Vec<Layer>,
    pub diagonal: bool,
    /// Each channel's cross-layer rule.
    pub channels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heights: Option<HeightSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<WorldSummary>,
    pub parts: u64,
    pub largest_part: u32,
    pub places: BTreeMap<String, NamedPlace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<ScenarioSummary>,
    pub notes: Vec<String>,
    pub warnings: Vec<Finding>,
}

#[derive(Default, Serialize)]
pub(crate) struct Layer {
    pub layer: u8,
    /// Closed doors count.
    pub walkable: u32,
    /// Present cells that are never walkable.
    pub blocked: u32,
    pub chunks: u32,
}

#[derive(Serialize)]
pub(crate) struct HeightSummary {
    /// Whether any channel has the `ray` rule.
    pub used: bool,
    pub storey: u16,
    pub eye: u16,
    pub lowest_floor: u32,
    pub highest_floor: u32,
}

#[derive(Serialize)]
pub(crate) struct WorldSummary {
    /// In the world's own units.
    pub origin: [f64; 3],
    pub up: char,
    pub cell_metres: f64,
    pub height_unit_metres: f64,
}

#[derive(Serialize)]
pub(crate) struct NamedPlace {
    pub at: Position,
    pub width: u16,
    pub height: u16,
}

#[derive(Serialize)]
pub(crate) struct ScenarioSummary {
    pub ticks: u64,
    pub entities: u64,
    pub groups: u64,
}

/// One mistake, with its repeats.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub kind: String,
    pub message: String,
    pub help: Option<&'static str>,
    pub count: u64,
    /// The first of `positions`.
    pub at: Option<Position>,
    pub positions: Vec<Position>,
}

impl Finding {
    pub(super) fn new(kind: &str, message: String, positions: Vec<Pos>) -> Self {
        let positions: Vec<_> = positions.into_iter().map(position).collect();
        let at = positions.first().copied();
        Self { kind: kind.into(), message, help: None, count: 1, at, positions }
    }

    pub(super) fn times(self, count: u64) -> Self {
        Self { count, ..self }
    }

    pub(super) fn with_help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

impl From<&Warning> for Finding {
    fn from(warning: &Warning) -> Self {
        Self::new(warning.kind(), warning.to_string(), warning.at().into_iter().collect())
    }
}

impl Inspection {
    /// The description, with the warnings that came of reading the files.
    pub(super) fn new(loaded: &LoadedMap, parts: &Parts<'_>) -> Self {
        let map = &loaded.map;
        let rule = |(channel, name): (_, &str)| (name.into(), map.cross_layer(channel).to_string());
        let places = loaded.places.iter().map(|(name, place)| {
            let (at, width, height) = (position(place.at), place.width, place.height);
            (name.into(), NamedPlace { at, width, height })
        });
        Self {
            width: map.width(),
            height: map.height(),
            layers: layers(map),
            diagonal: map.diagonal(),
            channels: map.channels().map(rule).collect(),
            parts: parts.iter().count() as u64,
            largest_part: parts.iter().map(|(_, cells)| cells).max().unwrap_or(0),
            places: places.collect(),
            heights: None,
            world: None,
            scenario: None,
            notes: loaded.notes.clone(),
            warnings: loaded.warnings.iter().map(Finding::from).collect(),
        }
    }
}

/// The layers that have cells.
fn layers(map: &Map) -> Vec<Layer> {
    let mut layers = BTreeMap::new();
    for (Pos { layer, .. }, block) in map.blocks() {
        let count = |plane| block.rows(plane).iter().map(|row| row.count_ones()).sum::<u32>();
        let (present, walkable) = (count(Plane::Present), count(Plane::Footing));
        if present > 0 {
            let sums = layers.entry(layer).or_insert(Layer { layer, ..Layer::default() });
            sums.walkable += walkable;
            sums.blocked += present - walkable;
            sums.chunks += 1;
        }
    }
    layers.into_values().collect()
}
