//! What `check` says of a map or a scenario.

use std::fmt::{self, Write};

use serde_json::{Value, json};

use super::forms::Report;
use crate::Pos;
use crate::check::{Finding, Inspection, Layer, NamedPlace, ScenarioSummary, counted};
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
