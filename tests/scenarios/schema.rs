//! The printed schema agrees with the reader.

use std::fs::read_to_string;

use layersim::scenario::Scenario;
use serde_json::Value;

use crate::support::{files_in, layersim, project};

/// Gives what the schema finds wrong with a text.
fn validator() -> impl Fn(&str) -> Option<String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:scenario", layersim(&project(""), &["schema"]).json()).unwrap();
    let schema = compiler.compile("urn:scenario", &mut schemas).unwrap();
    move |text| {
        let document: Value = toml::from_str(text).unwrap_or_else(|error| panic!("{error}"));
        schemas.validate(&document, schema).err().map(|error| format!("{error:#}"))
    }
}

#[test]
fn it_accepts_the_shipped_files_and_the_manual() {
    let (faults, mut texts) = (validator(), Vec::new());
    for file in ["scenarios", "scenarios/load", "tests/cases"].into_iter().flat_map(files_in) {
        texts.push(read_to_string(file).unwrap());
    }
    let files = texts.len();
    let pages = project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in pages.chain([project("README.md")]).filter_map(|page| read_to_string(page).ok()) {
        let examples = page.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap());
        let examples = examples.map(|example| example.split_once('\n').unwrap().1.to_owned());
        texts.extend(examples.filter(|example| !example.contains("[dependencies]")));
    }
    assert!(files > 20 && texts.len() > files + 5);
    texts.iter().for_each(|text| assert_eq!(faults(text), None, "{text}"));
}

/// The rest of a scenario. Each is read with the first of its `<right|wrong>`, not with the second.
const SPELLINGS: [&str; 34] = [
    "sight.cross_layer = '<top_down|topdown>'",
    "sight.cross_layer = '< Top Down |top-down or so>'",
    "channels.smell.cross_layer = '<ROOFED|unroofed>'",
    "map.legend.x = '<Closed_Door|closed>'",
    "map.tiled.empty = '<Stairs_Up|stairs>'",
    "map.legend.x = { walk = true, blocks = <['Sight', 'ALL']|'all'> }",
    "map.storey = <65535|65536>",
    "map.legend.'#' = { <height|floor> = 9 }",
    "map.layers = [{ rows = '.', floor = <7.0|-7> }]",
    "seed = <3.0|3.5>",
    "tick_rate = <20|0>",
    "[[spawn]]\nat = <[1.0, 2.0]|[1]>",
    "[[spawn]]\n<behaviour|behaviours> = 'wander'",
    "[[spawn]]\nbehavior = '<Wander|Wanders>'",
    "[[spawn]]\nbehavior = [{ <GoTo|Go_To> = [1, 1], WITHIN = 1 }, 'DESPAWN']",
    "[[spawn]]\nbehavior = { Repeat = { WAIT = <[1, 2]|'long'> }, Until_Sees = 'a' }",
    "[[spawn]]\nbehavior = { custom = 'mine', <with|width> = 5 }",
    "[[spawn]]\nrate = <[0, 2.5]|-1>",
    "[[spawn]]\nrange = <255|256>",
    "[[spawn]]\nlookahead = <3|4>",
    "[[spawn]]\nspeed = <1000|1001>",
    "[[spawn]]\ncap = <false|true>",
    "[[spawn]]\nprominence = <0.01|0>",
    "[[spawn]]\nprominence = <100|100.5>",
    "[[spawn]]\npriority = <1|0>",
    "[[spawn]]\nsize = <3|4>",
    "[[spawn]]\nphases = <['a', 'b']|[1]>",
    "[[spawn]]\nsees_phases = <'a'|1>",
    "[[spawn]]\nparty = <false|true>",
    "[[event]]\ntick = 1\npin = { watcher = 'a', target = 'a', as = <'Allow'|true> }",
    "[[spawn]]\nteam = <'red'|1>",
    "[[event]]\ntick = 1\nset = { who = 'a', behaviour = 'IDLE', linger = <false|-1> }",
    "[[event]]\ntick = 1\nterrain = { at = [1, 1], cell = 'Void', occupants = '<Stay|hover>' }",
    "[[expect]]\ntick = 1\nshots = { outcome = '<HIT|graze>' }",
];

#[test]
fn it_accepts_each_spelling_that_is_read_and_rejects_its_wrong_twin() {
    let faults = validator();
    for spelling in SPELLINGS {
        let parts: Vec<&str> = spelling.split(['<', '|', '>']).collect();
        for (choice, is_right) in [(parts[1], true), (parts[2], false)] {
            let rest = [parts[0], choice, parts[3]].concat();
            let text = format!("ticks = 2\nmap.size = 4\n{rest}\n[[spawn]]\nname = 'a'");
            let (read, faults) = (Scenario::parse(&text, "test.toml").err(), faults(&text));
            assert_eq!(
                [read.is_none(), faults.is_none()],
                [is_right; 2],
                "{rest}: {read:?} {faults:?}"
            );
        }
    }
}
