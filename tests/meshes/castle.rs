//! The level that is shipped, through the program.

use std::fs;
use std::process::Command;

use crate::common::in_repository;

#[track_caller]
fn run(args: &[&str], code: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_layersim"));
    let output = command.current_dir(in_repository("scenarios")).args(args).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{said}");
    said
}

#[test]
fn its_expectations_hold_only_in_three_dimensions() {
    run(&["run", "castle.toml"], 0);
    run(&["check", "castle.toml", "--strict"], 0);
    let folder = tempfile::tempdir().unwrap();
    let text = fs::read_to_string(in_repository("scenarios/castle.toml")).unwrap();
    let map = format!("'{}'", in_repository("scenarios/maps/castle.toml").display());
    for rule in ["top-down", "roofed"] {
        let flat = folder.path().join("flat.toml");
        let text = text.replace("\"maps/castle.toml\"", &map);
        fs::write(&flat, format!("{text}[sight]\ncross_layer = '{rule}'")).unwrap();
        run(&["run", flat.to_str().unwrap()], 1);
    }
}

#[test]
fn the_bare_mesh_is_a_map() {
    let said = run(&["check", "maps/castle.obj"], 0);
    assert!(said.contains("40.0 by 44.0 m") && said.contains("`start = [["), "{said}");
    assert!(run(&["run", "maps/castle.obj"], 2).contains("is not a scenario"));
}
