//! `layersim line` as a user runs it.

use serde_json::json;

use crate::common::{Folder, Run};

const MAP: &str = "[channels.sound]\ncross_layer = 'isolated'\n[sight]\ncross_layer = 'roofed'\n\
                   [map]\nlayers = [{ rows = '.=.#.#.' }, { rows = '...' }]\nplaces.end = [6, 0]";

fn line(args: &str) -> Run {
    let folder = Folder::new();
    folder.write("m.toml", MAP);
    folder.run(&format!("line m.toml {args}"))
}

#[test]
fn json_says_whether_it_is_clear_and_names_the_first_blocker() {
    let cases = [
        ("--from 0,0,1 --to 2,0,1", true, json!(null)),
        ("--from 0,0 --to 2,0 --channel Projectile", false, json!([1, 0, 1])),
        ("--from 0,0 --to end", false, json!([3, 0, 1])),
        ("--from end --to 0,0", false, json!([5, 0, 1])),
        ("--from 0,0,1 --to 2,0,2", false, json!([0, 0, 2])),
        ("--from 0,0,1 --to 2,0,2 --channel sound", false, json!(null)),
    ];
    for (args, clear, blocked_at) in cases {
        let answer = line(&format!("{args} --json")).json();
        assert_eq!(
            (&answer["clear"], &answer["blocked_at"]),
            (&json!(clear), &blocked_at),
            "{args}"
        );
    }
}

#[test]
fn the_text_says_why_not() {
    let run = line("--from 0,0 --to 6,0");
    assert_eq!(
        (run.code, run.out.as_str()),
        (Some(0), "blocked: wall at [3, 0, 1] blocks sight\n")
    );
    assert!(line("--from 0,0,2 --to 6,0,2").err.contains("[6, 0, 2] is void"));
}

#[test]
fn bad_ends_and_channels_exit_with_2() {
    let cases = [
        ("--from 0,0 --to 7,0", "off the map"),
        ("--from 0,0,0 --to 1,0", "layers count from 1"),
        ("--from -1,0 --to 1,0", "`-1` is not a whole number"),
        ("--from 0,0 --to edn", "did you mean `end`?"),
        ("--from 0,0 --to 1,0 --channel sihgt", "did you mean `sight`?"),
    ];
    for (args, words) in cases {
        let run = line(args);
        assert_eq!(run.code, Some(2), "{args}");
        assert!(run.err.contains(words), "{}", run.err);
    }
}
