//! What `check` says of a map or a scenario.

use std::fmt::{self, Write};

use serde_json::{Value, json};

use super::forms::Report;
use crate::Pos;
use crate::check::{
    Finding, HeightSummary, Inspection, Layer, NamedPlace, ScenarioSummary, WorldSummary, counted,
};
use crate::input::printable;

const MAX_PLACES_SHOWN: usize = 20;

impl Report for Inspection {
    fn text(&self) -> String {
        let mut text = String::new();
        describe(self, &mut text).expect("a String takes any text");
        text
    }

    fn json(&self) -> Value {
        json!(self)
    }
}

fn describe(inspection: &Inspection, f: &mut String) -> fmt::Result {
    let (layers, parts) = (inspection.layers.len() as u64, inspection.parts);
    write!(f, "{}x{}, {}, ", inspection.width, inspection.height, counted(layers, "layer"))?;
    write!(f, "{}", counted(parts, "connected part"))?;
    if parts > 1 {
        write!(f, " (the largest has {})", counted(inspection.largest_part.into(), "cell"))?;
    }
    writeln!(f, "{}\n", if inspection.diagonal { ", diagonal steps" } else { "" })?;
    writeln!(f, "layer   walkable    blocked  chunks")?;
    for Layer { layer, walkable, blocked, chunks } in &inspection.layers {
        writeln!(f, "{layer:>5} {walkable:>10} {blocked:>10} {chunks:>7}")?;
    }
    let rules = inspection.channels.iter().map(|(name, rule)| format!("{name} ({rule})"));
    writeln!(f, "\nchannels: {}", printable(rules.collect::<Vec<_>>().join(", ")))?;
    if let Some(HeightSummary { used, storey, eye, lowest_floor, highest_floor }) =
        inspection.heights
    {
        write!(
            f,
            "heights: floors from {lowest_floor} to {highest_floor}, eye {eye}, storey {storey}"
        )?;
        writeln!(f, "{}", if used { "" } else { "; unused, as no channel is ray" })?;
    }
    if let Some(WorldSummary { origin, up, cell_metres, height_unit_metres }) = inspection.world {
        let short = |number: f64| (number * 1e4).round() / 1e4;
        let [east, south] = [inspection.width, inspection.height]
            .map(|cells| short(f64::from(cells) * cell_metres));
        let (cell, unit, origin) =
            (short(cell_metres), short(height_unit_metres), origin.map(short));
        write!(f, "world: {east} x {south} m from {origin:?}, with {up} up; ")?;
        writeln!(f, "a cell is {cell} m, and a unit of height {unit} m")?;
    }
    if let Some(ScenarioSummary { ticks, entities, groups }) = inspection.scenario {
        let groups = counted(groups, "group");
        writeln!(f, "scenario: ticks 0 to {ticks}, {entities} spawned in {groups}")?;
    }
    for (name, &NamedPlace { at: (x, y, layer), width, height }) in
        inspection.places.iter().take(MAX_PLACES_SHOWN)
    {
        let size =
            if (width, height) == (1, 1) { String::new() } else { format!(", {width}x{height}") };
        writeln!(f, "place: {} at {}{size}", printable(name), Pos::new(x, y, layer))?;
    }
    if inspection.places.len() > MAX_PLACES_SHOWN {
        writeln!(f, "and {} more, which --json lists", inspection.places.len() - MAX_PLACES_SHOWN)?;
    }
    inspection.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
    writeln!(f)?;
    for Finding { message, help, .. } in &inspection.warnings {
        writeln!(f, "warning: {message}")?;
        help.iter().try_for_each(|help| writeln!(f, "   help: {help}"))?;
    }
    match inspection.warnings.len() {
        0 => f.write_str("no warnings"),
        count => write!(f, "\n{}", counted(count as u64, "warning")),
    }
}
