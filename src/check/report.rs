//! What `check` says, as text and as JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;

use super::parts::Parts;
use crate::import::{LoadedMap, Warning, printable};
use crate::map::{Map, Plane, Pos};

const MAX_PLACES_SHOWN: usize = 20;
/// How many repeats a message spells out.
const MAX_NAMED: usize = 5;

type Position = (u16, u16, u8);

fn position(at: Pos) -> Position {
    (at.x, at.y, at.layer)
}

/// As in "1 cell" and "2 cells".
pub(super) fn counted(count: u64, noun: &str) -> String {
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
pub(crate) struct Report {
    width: u16,
    height: u16,
    layers: Vec<Layer>,
    diagonal: bool,
    /// Each channel's cross-layer rule.
    channels: BTreeMap<String, String>,
    parts: u64,
    largest_part: u32,
    places: BTreeMap<String, NamedPlace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) scenario: Option<ScenarioSummary>,
    notes: Vec<String>,
    pub(crate) warnings: Vec<Finding>,
}

#[derive(Default, Serialize)]
struct Layer {
    layer: u8,
    /// Closed doors count.
    walkable: u32,
    /// Present cells that are never walkable.
    blocked: u32,
    chunks: u32,
}

#[derive(Serialize)]
struct NamedPlace {
    at: Position,
    width: u16,
    height: u16,
}

#[derive(Serialize)]
pub(super) struct ScenarioSummary {
    pub(super) ticks: u64,
    pub(super) entities: u64,
    pub(super) groups: u64,
}

/// One mistake, with its repeats.
#[derive(Serialize)]
pub(crate) struct Finding {
    kind: String,
    message: String,
    help: Option<&'static str>,
    count: u64,
    /// The first of `positions`.
    at: Option<Position>,
    positions: Vec<Position>,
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

impl Report {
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

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (layers, parts) = (self.layers.len() as u64, self.parts);
        write!(f, "{}x{}, {}, ", self.width, self.height, counted(layers, "layer"))?;
        write!(f, "{}", counted(parts, "connected part"))?;
        if parts > 1 {
            write!(f, " (the largest has {})", counted(self.largest_part.into(), "cell"))?;
        }
        writeln!(f, "{}\n", if self.diagonal { ", diagonal steps" } else { "" })?;
        writeln!(f, "layer   walkable    blocked  chunks")?;
        for Layer { layer, walkable, blocked, chunks } in &self.layers {
            writeln!(f, "{layer:>5} {walkable:>10} {blocked:>10} {chunks:>7}")?;
        }
        let rules = self.channels.iter().map(|(name, rule)| format!("{name} ({rule})"));
        writeln!(f, "\nchannels: {}", printable(rules.collect::<Vec<_>>().join(", ")))?;
        if let Some(ScenarioSummary { ticks, entities, groups }) = self.scenario {
            let groups = counted(groups, "group");
            writeln!(f, "scenario: ticks 0 to {ticks}, {entities} spawned in {groups}")?;
        }
        for (name, &NamedPlace { at: (x, y, layer), width, height }) in
            self.places.iter().take(MAX_PLACES_SHOWN)
        {
            let size = if (width, height) == (1, 1) {
                String::new()
            } else {
                format!(", {width}x{height}")
            };
            writeln!(f, "place: {} at {}{size}", printable(name), Pos::new(x, y, layer))?;
        }
        if self.places.len() > MAX_PLACES_SHOWN {
            writeln!(f, "and {} more, which --json lists", self.places.len() - MAX_PLACES_SHOWN)?;
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        writeln!(f)?;
        for Finding { message, help, .. } in &self.warnings {
            writeln!(f, "warning: {message}")?;
            help.iter().try_for_each(|help| writeln!(f, "   help: {help}"))?;
        }
        match self.warnings.len() {
            0 => f.write_str("no warnings"),
            count => write!(f, "\n{}", counted(count as u64, "warning")),
        }
    }
}
