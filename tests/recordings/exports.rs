//! What `run` and `replay` print: the summary, the trace and the statistics.

use serde_json::{Value, json};

use crate::support::*;

const AMBUSH: &str = r#"
ticks = 3
map.layers = [{ rows = ".......\n...#..." }]
spawn = [
  { name = "=1+1", at = [0, 0], range = 6 },
  { name = "deer, \"shy\"", at = [4, 0], range = 4 },
  { name = "owl", at = [6, 1], range = 0 },
]
event = [
  { tick = 1, shoot = { who = "=1+1", target = "deer, \"shy\"", speed = 2, despawn = true } },
  { tick = 1, broadcast = { who = "=1+1", message = "now" } },
]
"#;

#[test]
fn the_trace_has_the_documented_bytes() {
    let trace = Folder::with(TINY).run("run s.toml --trace - --ticks 0").exits(0).out;
    let expected = r#"{"tick":0,"entities":[{"id":1,"name":"a","pos":[0,0,1],"sees":[],"entered":[],"left":[]},{"id":2,"name":"b","pos":[5,0,1],"sees":[1],"entered":[1],"left":[]}]}"#;
    assert_eq!(trace, format!("{expected}\n"));
}

#[test]
fn shots_and_broadcasts_are_in_the_trace_and_the_recording() {
    let folder = Folder::with(AMBUSH);
    let run = folder.run("run s.toml --trace - --record r --compact").exits(0);
    let ticks = run.lines();
    let heard = json!({ "sender": 1, "at": [0, 0, 1], "message": "now", "channel": null, "recipients": [2] });
    assert_eq!(ticks[1]["broadcasts"], json!([heard]));
    let flight =
        |tick: usize| ["fired", "at", "outcome", "hit"].map(|key| &ticks[tick]["shots"][0][key]);
    assert_eq!(
        json!([flight(1), flight(2)]),
        json!([[1, [2, 0, 1], "flying", null], [1, [4, 0, 1], "hit", 2]])
    );
    assert_eq!(ticks[3].get("shots"), None);
    assert_eq!(folder.run("replay r --trace -").exits(0).out, run.out);
}

#[test]
fn a_narrowed_trace_keeps_its_entities_whole_and_their_events() {
    let folder = Folder::with(AMBUSH);
    let whole = folder.run("run s.toml --trace - --record r").exits(0).lines();
    let owl = folder.run("run s.toml --trace - --only owl").exits(0).lines();
    assert_eq!(owl[1], json!({ "tick": 1, "entities": [whole[1]["entities"][2]] }));
    let both = folder.run("replay r --trace - --only owl --only 2").exits(0).lines();
    assert_eq!(both[1]["entities"], json!(whole[1]["entities"].as_array().unwrap()[1..]));
    assert_eq!(
        (&both[2]["shots"], &both[2]["entities"]),
        (&whole[2]["shots"], &owl[2]["entities"])
    );
    folder.run("replay r --trace - --only owk").exits(2).says("did you mean `owl`");
    folder.run("replay r --trace - --only 77").exits(0).says("77 matched no entity");
}

#[test]
fn statistics_are_csv_in_which_names_stay_text() {
    let folder = Folder::with(AMBUSH);
    let run = folder.run("run s.toml --stats - --record r --ticks 2").exits(0).out;
    let expected = r#"tick,name,entities,pairs,largest_set,enters,leaves,shots,hits,broadcasts,deliveries
0,'=1+1,1,1,1,1,0,0,0,0,0
0,"deer, ""shy""",1,2,2,2,0,0,0,0,0
0,owl,1,0,0,0,0,0,0,0,0
1,'=1+1,1,1,1,0,0,1,0,1,1
1,"deer, ""shy""",1,2,2,0,0,0,0,0,0
1,owl,1,0,0,0,0,0,0,0,0
2,'=1+1,1,0,0,0,1,0,1,0,0
2,owl,1,0,0,0,0,0,0,0,0
"#;
    assert_eq!(run, expected);
    assert_eq!(folder.run("replay r --stats -").exits(0).out, expected);
    folder.run("replay r --stats - --trace -").exits(2).says("would both write");
}

#[test]
fn the_summary_adds_up_the_trace() {
    let folder = Folder::with(EVERYTHING);
    let summary = folder.run("run s.toml --json").exits(0).json();
    let ticks = folder.run("run s.toml --trace -").exits(0).lines();
    let entities = |tick: &Value| tick["entities"].as_array().unwrap().clone();
    for (field, list) in [("pairs", "sees"), ("enters", "entered"), ("leaves", "left")] {
        let sizes = ticks.iter().flat_map(entities).map(|it| it[list].as_array().unwrap().len());
        assert_eq!(summary[field], sizes.sum::<usize>());
    }
    assert_eq!([&summary["ticks"], &summary["entities"]], [48, entities(&ticks[48]).len()]);
    let text = folder.run("run s.toml").exits(0).out;
    for words in
        ["everything: ticks 0 to 48", "set size", "3 passed", summary["hash"].as_str().unwrap()]
    {
        assert!(text.contains(words), "{words} is not in {text}");
    }
}

#[test]
fn a_failed_expectation_explains_itself_and_is_recorded() {
    let folder = Folder::with(&format!("{TINY}expect = [{{ tick = 3, sees = ['a', 'b'] }}]"));
    let run = folder.run("run s.toml --record r --json").exits(1).says("s.toml:10");
    let run = run.says("tick 3").says("closed door at [3, 0, 1]");
    assert_eq!([&run.json()["ticks"], &run.json()["failures"]], [11, 1]);
    assert_eq!(folder.run("replay r --verify").exits(0).err, run.err);
    folder.run("run s.toml --ticks 2").exits(0).says("skipped");
}
