//! What holds for the whole replay, as JSON. `Tables` in `page/replay.js` describes it.

use serde_json::{Value, json};

use super::cells::looks;
use super::entities::EntityTable;
use super::terrain::Terrain;
use crate::draw::{Altitude, CellKind, Passage, palette};
use crate::place::WorldTransform;
use crate::{Channel, Pos, Settings};

/// The tables that follow from the entities and the map.
pub(super) fn tables(entities: &mut EntityTable, terrain: &Terrain, phases: &[String]) -> Value {
    let pos = |Pos { x, y, layer }| json!({ "x": x, "y": y, "layer": layer });
    let passages = terrain.passages().map(|(Passage { kind, from, to }, first, end)| {
        json!({ "kind": kind, "from": pos(from), "to": pos(to), "first": first, "end": end })
    });
    let stays = || entities.stays.values().copied();
    let names = stays().map(|it| it.map_or_else(|| entities.names.number(""), |it| it.first_name));
    let slot_names: Value = names.collect();
    let looks_as = |value: fn((CellKind, bool)) -> Value| Value::from_iter(looks().map(value));
    let map = &terrain.map;
    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    json!({
        "palette": {
            "cells": looks_as(|(kind, _)| json!(kind.colour(1))),
            "floors": palette::FLOORS,
            "shades": palette::SHADES[..],
            "groups": palette::GROUPS,
            "inks": {
                "background": palette::BACKGROUND,
                "text": palette::TEXT,
                "quiet": palette::QUIET,
                "light": palette::LIGHT,
                "alarm": palette::ALARM,
                "passage": palette::PASSAGE,
                "ground": palette::GROUND,
            },
        },
        "kinds": looks_as(|(kind, _)| kind.name().into()),
        "nouns": looks_as(|(kind, _)| kind.sample().noun().into()),
        "blocksSight": looks_as(|(_, blocks)| blocks.into()),
        "rule": map.cross_layer(Channel::SIGHT).to_string(),
        "eye": map.eye(),
        "hasHeights": terrain.has_heights,
        "floors": terrain.floors,
        "altitude": Altitude::of(map),
        "world": WorldTransform::of(map).map(|world| corners.map(|it| world.world_point(it))),
        "layers": if terrain.layers.is_empty() { json!([1]) } else { json!(terrain.layers) },
        "passages": Value::from_iter(passages),
        "names": entities.names.texts(),
        "settings": Value::from_iter(entities.settings.iter().map(|it| settings(it, phases))),
        "ids": Value::from_iter(entities.stays.keys().map(u64::to_string)),
        "slotNames": slot_names,
        "stays": Value::from_iter(stays().map(|it| json!(it.map(|it| it.frames)))),
    })
}

fn settings(settings: &Settings, phases: &[String]) -> Value {
    json!({
        "range": settings.range(),
        "policies": settings.labels(phases),
        "hidden": settings.hidden(),
        "prominence": settings.prominence(),
        "phases": settings.phases().to_string(),
        "seesInto": settings.sees_into().to_string(),
    })
}
