//! `why` explains one pair with the map of that tick, alike from a scenario and its recordings.

use serde_json::{Value, json};

use crate::support::*;

/// The scenario in `s.toml`, with its two recordings.
fn recorded(scenario: &str) -> Folder {
    let folder = Folder::with(scenario);
    folder.run("run s.toml --record full --keyframe-every 3").exits(0);
    folder.run("run s.toml --record compact --compact --keyframe-every 3").exits(0);
    folder
}

#[track_caller]
fn why(folder: &Folder, tick: u64, watcher: &str, target: &str) -> Value {
    let question = format!("--json --tick {tick} --watcher {watcher} --target {target}");
    let [answer, full, compact] = ["s.toml", "full", "compact"]
        .map(|file| folder.run(&format!("why {file} {question}")).exits(0).json());
    assert_eq!([&full, &compact], [&answer; 2]);
    answer
}

#[test]
fn the_reason_is_that_of_the_tick() {
    let folder = recorded(TINY);
    for (tick, watcher, target, sees, words) in [
        (0, "a", "b", false, "range"),
        (1, "a", "b", true, "clear"),
        (3, "1", "2", false, "closed door at [3, 0, 1]"),
        (2, "b", "a", true, "linger"),
        (4, "a", "b", true, "clear"),
        (9, "a", "b", false, "despawned"),
    ] {
        let answer = why(&folder, tick, watcher, target);
        assert!(answer["sees"] == sees && answer["reason"].to_string().contains(words), "{answer}");
    }
    let answer = why(&folder, 3, "a", "b");
    assert_eq!(json!([answer["blocked_at"], answer["distance"]]), json!([[3, 0, 1], 3.0]));
}

#[test]
fn a_line_over_a_wall_names_the_cell_that_cleared_it() {
    let folder = recorded(
        "ticks = 0\nmap.layers = [{ rows = '..#..' }, { rows = '  ...' }]\n\
         spawn = [{ name = 'low', at = [0, 0] }, { name = 'high', at = [4, 0, 2] }]",
    );
    assert_eq!(why(&folder, 0, "low", "high")["cleared_by"], json!([[2, 0, 2]]));
    let text = folder.run("why full --tick 0 --watcher high --target low").exits(0).out;
    assert!(
        text.contains("cleared by the floor at [2, 0, 2], over the wall at [2, 0, 1]"),
        "{text}"
    );
}

/// Each watcher has one policy. Only `far` moves: from x = 2 to 5.
const POLICIES: &str = r#"
ticks = 3
map.layers = [{ rows = """
..#...
######
..#...
......
######
......
""" }]
spawn = [
  { name = "seer", at = [0, 0], range = 4, xray = true },
  { name = "scout", at = [5, 0], range = 2, team = "red" },
  { name = "walled", at = [3, 0] },
  { name = "ghost", at = [4, 0], hidden = true },
  { name = "beacon", at = [5, 3], range = 0, always_visible = true },
  { name = "peeker", at = [1, 2], range = 3, lookahead = 1 },
  { name = "lurker", at = [3, 2] },
  { name = "keeper", at = [0, 5], range = 2, keep_range = 5 },
  { name = "mourner", at = [0, 5], range = 3, linger = 4 },
  { name = "picky", at = [0, 5], cap = 1 },
  { name = "mate", at = [1, 5], range = 1, team = "red" },
  { name = "far", at = [2, 5], behavior = { walk = "EEE" } },
]
"#;

#[test]
fn the_policy_or_team_mate_that_decides_is_named() {
    let folder = recorded(POLICIES);
    for (watcher, target, sees, words) in [
        ("seer", "walled", true, "xray"),
        ("walled", "ghost", false, "hidden"),
        ("seer", "beacon", true, "always_visible"),
        ("beacon", "lurker", false, "range"),
        ("peeker", "lurker", true, "lookahead"),
        ("keeper", "far", true, "keep_range"),
        ("mourner", "far", true, "linger"),
        ("picky", "far", false, "cap"),
        ("mate", "scout", true, "team"),
        ("mate", "walled", true, "team mate 2"),
    ] {
        let answer = why(&folder, 3, watcher, target);
        assert!(answer["sees"] == sees && answer["reason"].to_string().contains(words), "{answer}");
    }
}

#[test]
fn with_every_policy_the_answer_agrees_with_the_sets() {
    let (folder, (_, truth)) = (recorded(EVERYTHING), record(EVERYTHING, options(true, 100)));
    let mut dice = Dice(5);
    for frame in truth.iter().step_by(3) {
        let watcher = &frame.entities[dice.below(7)];
        let target = frame.entities[dice.below(frame.entities.len())].id;
        let answer = why(&folder, frame.tick, &watcher.id.to_string(), &target.to_string());
        assert_eq!(answer["sees"], watcher.lists[0].contains(&target), "{answer}");
    }
}

#[test]
fn a_question_about_nobody_or_several_is_refused() {
    let folder = recorded(EVERYTHING);
    for (question, words) in [
        ("--tick 49 --watcher 1 --target 2", "no tick 49"),
        ("--tick 1 --watcher gaurd --target 2", "did you mean `guard`"),
        ("--tick 1 --watcher guard --target deer", "nobody named `deer` is alive on tick 1"),
        ("--tick 1 --watcher guard --target 99", "no entity with id 99"),
        ("--tick 1 --watcher walker --target 2", "their ids: 1, 2, 3, 4, 5"),
    ] {
        for file in ["s.toml", "full"] {
            folder.run(&format!("why {file} {question}")).exits(2).says(words);
        }
    }
}
