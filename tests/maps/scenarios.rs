//! `layersim check` on whole scenarios.

use std::fs;

use serde_json::{Value, json};

use crate::check::warnings;
use crate::common::{Folder, in_repository};

/// A scout at the west end of `row`, who is sent to [4, 0].
fn scenario(row: &str, more: &str) -> String {
    format!(
        "ticks = 9\nmap = {{ legend.x = 'closed-door', layers = [{{ rows = '{row}' }}] }}\n\
         [[spawn]]\nname = 'scout'\nat = [0, 0]\nbehavior = {{ goto = [4, 0] }}\n{more}"
    )
}

fn event(action: &str) -> String {
    format!("[[event]]\ntick = 2\n{action}\n")
}

fn cut_off() -> Value {
    json!([["unreachable", [[4, 0, 1]]], ["unreachable-goal", [[4, 0, 1]]]])
}

#[test]
fn a_goal_that_cannot_be_reached_is_named_with_its_line() {
    assert_eq!(warnings(&scenario(".....", "")), json!([]));
    assert_eq!(warnings(&scenario("...#.", "")), cut_off());
    let folder = Folder::new();
    folder.write("m.toml", scenario("...#.", ""));
    let run = folder.run("check m.toml --strict");
    let words = "`scout` cannot reach 1 goal: [4, 0, 1] from [0, 0, 1] (m.toml:6)";
    assert!(run.out.contains(words) && run.out.contains("ticks 0 to 9"), "{}", run.out);
    assert_eq!(run.code, Some(1));
}

#[test]
fn a_closed_door_bars_the_way_unless_an_event_opens_it() {
    assert_eq!(warnings(&scenario("...x.", "")), json!([["unreachable-goal", [[4, 0, 1]]]]));
    assert_eq!(warnings(&scenario("...x.", &event("open = [3, 0]"))), json!([]));
    assert_eq!(warnings(&scenario("...+.", &event("close = [3, 0]"))), json!([]));
}

#[test]
fn ways_that_events_add_count() {
    let actions = [
        "terrain = { at = [3, 0], cell = '.' }",
        "portal = { from = [1, 0], to = [4, 0] }",
        "teleport = { who = 'scout', to = [4, 0] }",
    ];
    for action in actions {
        assert_eq!(warnings(&scenario("...~.", &event(action))), json!([]), "{action}");
    }
    let backwards = event("portal = { from = [4, 0], to = [1, 0], one_way = true }");
    assert_eq!(warnings(&scenario("...~.", &backwards)), cut_off());
}

#[test]
fn near_enough_is_reached() {
    let within = |cells| scenario("...#.", "").replace("0] }", &format!("0], within = {cells} }}"));
    assert_eq!(warnings(&within(1)), cut_off());
    assert_eq!(warnings(&within(2)), json!([["unreachable", [[4, 0, 1]]]]));
}

#[test]
fn the_stops_of_a_patrol_from_a_random_start_are_grouped() {
    let text = scenario("..#.#.", "").replace("at = [0, 0]", "area = [0, 0, 2, 1]");
    let text = text.replace("goto = [4, 0]", "patrol = [[1, 0], [3, 0], [5, 0]]");
    assert_eq!(warnings(&text)[1], json!(["unreachable-goal", [[3, 0, 1], [5, 0, 1]]]));
}

#[test]
fn what_a_run_would_refuse_is_refused() {
    let folder = Folder::new();
    for (text, words) in
        [(scenario("#....", ""), "wall"), (scenario(".....", "rnge = 1"), "`range`")]
    {
        folder.write("m.toml", text);
        let run = folder.run("check m.toml");
        assert!(run.code == Some(2) && run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn a_scenario_uses_the_places_of_a_tiled_map() {
    let folder = Folder::new();
    for file in ["bridge.tmx", "tiles.tsx"] {
        folder.write(file, fs::read(in_repository("scenarios/maps").join(file)).unwrap());
    }
    let text = "ticks = 40\nmap.file = 'bridge.tmx'\n\
        spawn = [{ name = 'a', count = 3, area = 'west_road', behavior.goto = 'roof' }]\n\
        expect = [{ tick = 40, at = { who = 'a', pos = [12, 2, 2] } }]";
    folder.write("m.toml", text);
    assert_eq!(folder.run("check m.toml --strict --json").json()["scenario"]["entities"], 3);
    assert_eq!(folder.run("run m.toml --json").json()["entities"], 3);
}

#[test]
fn a_scenario_saved_on_windows_gives_the_same_run() {
    let folder = Folder::new();
    folder.write("my maps/level.txt", "......\n..#...\n");
    let clean = "ticks = 20\nmap.file = 'my maps/level.txt'\n\
                 [[spawn]]\nname = 'страж'\ncount = 4\nbehavior = 'wander'\n";
    let changes = [("20", "20.0"), ("behavior", "behaviour"), ("wander", "WANDER"), ("/", "\\")];
    let typed = changes.iter().fold(clean.to_owned(), |text, (old, new)| text.replace(old, new));
    let saved = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
    folder.write("clean.toml", clean);
    folder.write("saved.toml", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let [clean, saved] =
        ["clean", "saved"].map(|name| folder.run(&format!("run {name}.toml --trace -")));
    assert_eq!(clean.out.lines().count(), 21, "{}", clean.err);
    assert_eq!(saved.out, clean.out, "{}", saved.err);
}
