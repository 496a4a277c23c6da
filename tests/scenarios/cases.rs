//! Each case in `tests/cases` gives the trace that a plain implementation of the rules gave.

use std::fs::read_to_string;

use layersim::scenario::Scenario;
use layersim::{Direction, Pos};
use serde_json::Value;

use crate::support::{files_in, layersim, project};

/// `found` without the fields that `wanted` lacks, since a trace may gain fields.
fn narrowed(found: &Value, wanted: &Value) -> Value {
    match (found, wanted) {
        (_, Value::Object(fields)) => {
            fields.iter().map(|(key, value)| (key, narrowed(&found[key], value))).collect()
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            found.iter().zip(wanted).map(|(found, wanted)| narrowed(found, wanted)).collect()
        }
        _ => found.clone(),
    }
}

#[test]
fn every_case_gives_its_trace() {
    let cases = files_in("tests/cases");
    assert_eq!(cases.len(), 28);
    for case in cases {
        let name = case.to_str().unwrap();
        let ran = layersim(&project(""), &["run", name, "--trace", "-"]);
        assert_eq!(ran.code, 0, "{name}: {}", ran.err);
        let wanted = read_to_string(case.with_extension("trace.jsonl")).unwrap();
        assert_eq!(ran.out.lines().count(), wanted.lines().count(), "{name}");
        for (found, wanted) in ran.out.lines().zip(wanted.lines()) {
            let [found, wanted] = [found, wanted].map(|line| line.parse::<Value>().unwrap());
            assert_eq!(narrowed(&found, &wanted), wanted, "{name}");
        }
    }
}

#[test]
fn the_bridge_has_exactly_the_listed_links() {
    let listed = read_to_string(project("tests/cases/bridge.links.txt")).unwrap();
    for file in ["tests/cases/bridge.toml", "scenarios/bridge.toml"] {
        let scenario = Scenario::load(project(file)).unwrap();
        let map = scenario.map();
        let mut found = vec!["# x y layer: north east south west".to_owned()];
        for layer in 1..=map.top_layer() {
            for (x, y) in (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y))) {
                let link = |way| map.step(Pos::new(x, y, layer), way).map_or(0, |to| to.layer);
                let [north, east, south, west] = Direction::ALL.map(link);
                found.push(format!("{x} {y} {layer}: {north} {east} {south} {west}"));
            }
        }
        assert_eq!(found, listed.lines().collect::<Vec<_>>(), "{file}");
    }
}
