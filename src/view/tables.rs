//! What holds for the whole replay, as JSON. `Tables` in `page/replay.js` describes it.

use serde_json::{Value, json};

use super::entities::EntityTable;
use super::terrain::Terrain;
use crate::Pos;
use crate::draw::{CellKind, Passage, palette};

/// The tables that follow from the entities and the map.
pub(super) fn tables(entities: &mut EntityTable, terrain: &Terrain, phases: &[String]) -> Value {
    let pos = |Pos { x, y, layer }| json!({ "x": x, "y": y, "layer": layer });
    let passages = terrain.passages().map(|(Passage { kind, from, to }, first, end)| {
        json!({ "kind": kind, "from": pos(from), "to": pos(to), "first": first, "end": end })
    });
    let entrances = || entities.entrances.values().copied();
    let names =
        entrances().map(|it| it.map_or_else(|| entities.names.number(""), |(_, name)| name));
    let slot_names: Value = names.collect();
    let settings = entities.settings.iter();
    json!({
        "palette": {
            "cells": CellKind::ALL.map(|kind| kind.colour(1)),
            "floors": palette::FLOORS,
            "groups": palette::GROUPS,
            "inks": {
                "background": palette::BACKGROUND,
                "text": palette::TEXT,
                "quiet": palette::QUIET,
                "light": palette::LIGHT,
                "alarm": palette::ALARM,
                "passage": palette::PASSAGE,
            },
        },
        "kinds": CellKind::ALL.map(CellKind::name),
        "layers": if terrain.layers.is_empty() { json!([1]) } else { json!(terrain.layers) },
        "passages": Value::from_iter(passages),
        "names": entities.names.texts(),
        "settings": Value::from_iter(
            settings.map(|it| json!({ "range": it.range(), "policies": it.labels(phases) }))
        ),
        "ids": Value::from_iter(entities.entrances.keys().map(u64::to_string)),
        "slotNames": slot_names,
        "firstFrames": Value::from_iter(entrances().map(|it| it.map(|(frame, _)| frame))),
    })
}
