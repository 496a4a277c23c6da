//! `layersim test`, `new` and `schema`, and the scenarios that the project ships.

use std::collections::BTreeSet;

use layersim::scenario::Scenario;
use serde_json::{Value, json};

use crate::support::{drawn, files_in, folder_with, layersim, project};

fn with_check(check: &str) -> String {
    let rest = format!(
        "spawn = [{{ name = 'guard', at = [0, 0] }}, {{ name = 'boat', at = [2, 0] }}]\n\
         expect = [{{ tick = 2, {check} = ['guard', 'boat'] }}]"
    );
    drawn(&[".#."], 2, &rest)
}

#[test]
#[ignore = "slow without optimisation"]
fn every_shipped_scenario_has_expectations_that_hold() {
    let files = files_in("scenarios");
    assert!(files.len() >= 7);
    for file in files {
        let ran = layersim(&project(""), &["test", file.to_str().unwrap(), "--json"]);
        assert_eq!((ran.code, &ran.json()["passed"]), (0, &json!(1)), "{}", ran.out);
    }
}

#[test]
fn a_failed_expectation_exits_1_and_explains_itself() {
    let folder = folder_with(&[("bad.toml", &with_check("sees"))]);
    for command in ["run", "test"] {
        let ran = layersim(folder.path(), &[command, "bad.toml"]);
        let told = ran.out + &ran.err;
        assert_eq!(ran.code, 1);
        assert!(told.contains("bad.toml:4"), "{told}");
        assert!(told.contains("guard does not see boat: wall at [1, 0, 1]"), "{told}");
        let cut_off = layersim(folder.path(), &[command, "bad.toml", "--ticks", "1"]);
        assert_eq!((cut_off.code, cut_off.err.contains("skipped")), (0, true), "{}", cut_off.err);
    }
}

#[test]
fn test_runs_a_whole_folder_and_leaves_out_its_maps() {
    let folder = folder_with(&[
        ("suite/a.toml", &with_check("sees")),
        ("suite/deeper/b.toml", &with_check("not_sees")),
        ("suite/map.toml", "[map]\nsize = [4, 4]"),
        ("suite/plain.toml", "ticks = 1\nmap.size = [4, 4]"),
        ("broken/a.toml", "tikcs = 1"),
        ("empty/notes.txt", ""),
    ]);
    let test = |args: &[&str]| layersim(folder.path(), &[&["test", "--json"], args].concat());
    let counts =
        |report: Value| json!(["passed", "failed", "skipped", "errors"].map(|key| &report[key]));
    let (suite, both) = (test(&["suite"]), test(&["broken", "suite"]));
    assert_eq!((suite.code, counts(suite.json())), (1, json!([1, 1, 1, 0])));
    assert_eq!((both.code, counts(both.json())), (2, json!([1, 1, 1, 1])));
    assert_eq!([test(&["suite/deeper"]).code, test(&["empty"]).code], [0, 2]);
}

#[test]
fn new_writes_a_scenario_that_passes_and_overwrites_nothing() {
    let map = "type octile\nheight 2\nwidth 3\nmap\n@@.\n@..\n";
    let folder = folder_with(&[("my maps/it's {post}.map", map), ("work/notes.txt", "")]);
    let run = |args: &[&str]| layersim(folder.path(), args);
    assert_eq!(run(&["new"]).code, 0);
    assert_eq!(run(&["new", "work/mine.toml", "--map", "my maps/it's {post}.map"]).code, 0);
    assert_eq!(run(&["test", ".", "--json"]).json()["passed"], 2);
    assert_eq!(Scenario::load(folder.path().join("work/mine.toml")).unwrap().map().width(), 3);

    assert_eq!(run(&["new", "work/mine.toml"]).code, 2);
    assert_eq!(Scenario::load(folder.path().join("work/mine.toml")).unwrap().map().width(), 3);
}

#[test]
fn every_command_agrees_on_what_a_file_is() {
    let scenario = "# mine\nticks = 3\nmap.size = 8\nspawn = [{ name = 'a' }]";
    let folder = folder_with(&[
        ("dotted.scn", scenario),
        ("inline", "'ticks' = 3\n  map = { size = 8 }"),
        ("mistaken.scn", &scenario.replace("= 8", "= ")),
        ("rows.scn", "#=#\n#=#\n"),
        ("scenario.txt", scenario),
    ]);
    let run = |args: &str| layersim(folder.path(), &args.split(' ').collect::<Vec<_>>());
    assert_eq!(run("run dotted.scn --record run.bin").code, 0);
    let simulating = ["run FILE", "test FILE", "bench FILE"];
    let reading =
        ["check FILE", "line FILE --from 0,0 --to 1,1", "render FILE", "view FILE --output -"];
    for command in simulating.into_iter().chain(reading) {
        let ran = |file| run(&command.replace("FILE", file));
        assert_eq!([ran("dotted.scn").code, ran("inline").code], [0, 0], "{command}");
        assert!(ran("mistaken.scn").err.contains("mistaken.scn:3"), "{command}");
        let (rows, is_refused) = (ran("rows.scn"), simulating.contains(&command));
        // `bench` takes a bare map, but needs ground on it.
        let words = if command == "bench FILE" { "no walkable cell" } else { "not a scenario" };
        assert_eq!((rows.code == 2, rows.err.contains(words)), (is_refused, is_refused));
        assert_eq!(ran("scenario.txt").code, 2, "{command}");
    }
    for command in ["check run.bin", "test run.bin", "new --map run.bin"] {
        assert!(run(command).err.contains("is a recording"), "{command}");
    }
}

fn undescribed_keys(schema: &Value, keys: &mut BTreeSet<String>) {
    match schema {
        Value::Object(fields) => {
            // One of our own keys is called `properties` too.
            let own = schema["properties"].as_object().filter(|_| schema["type"] == "object");
            let bare = own.into_iter().flatten().filter(|(_, it)| it["description"].is_null());
            keys.extend(bare.map(|(key, _)| key.clone()));
            fields.values().for_each(|value| undescribed_keys(value, keys));
        }
        Value::Array(items) => items.iter().for_each(|item| undescribed_keys(item, keys)),
        _ => {}
    }
}

#[test]
fn the_manual_names_every_key_that_the_schema_does_not_describe() {
    let (schema, mut keys) = (layersim(&project(""), &["schema"]).json(), BTreeSet::new());
    undescribed_keys(&schema, &mut keys);
    assert!(keys.contains("north") && !keys.contains("tick_rate"));
    assert_eq!(schema["additionalProperties"], false);

    let pages = project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let manual: String = pages.filter_map(|page| std::fs::read_to_string(page).ok()).collect();
    let forms =
        |key: &str| [format!("`{key}`"), format!("{key} = "), format!("{key}]"), format!("{key}.")];
    keys.retain(|key| !forms(key).iter().any(|form| manual.contains(form)));
    assert_eq!(keys, BTreeSet::new());
}
