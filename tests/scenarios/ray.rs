//! Projectiles, broadcasts, doors and edits under the `ray` rule.

use layersim::record::ShotOutcome::{Blocked, Hit};
use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use layersim::{Cell, Heights, Pos};
use serde_json::json;

use crate::support::{drawn, each_tick, folder_with, ground, layersim, scenario};

/// `a` has id 1 and `b` id 2. `l` is a low wall, `h` a hill, and `g` a low gate.
fn facing(layers: &[&str], [a, b]: [Pos; 2], events: &str) -> String {
    let rest = format!(
        "sight.cross_layer = 'ray'\n\
         map.legend.l = {{ walk = false, blocks = ['all'], height = 10 }}\n\
         map.legend.h = {{ walk = true, raise = 20 }}\n\
         map.legend.g = {{ door = true, height = 10 }}\n\
         spawn = [{{ name = 'a', at = {a} }}, {{ name = 'b', at = {b} }}]\nevent = [{events}]"
    );
    drawn(layers, 4, &rest)
}

const ENDS: [Pos; 2] = [Pos::new(0, 0, 1), Pos::new(4, 0, 1)];

fn sees(text: &str) -> Vec<bool> {
    each_tick(text, |now| now.interest().why(1, 2).unwrap().sees())
}

#[test]
fn an_arrow_flies_over_what_is_low_and_stops_at_hills_and_floors() {
    let shot = |layers: &[&str], ends: [Pos; 2]| {
        let event = format!("{{ tick = 1, shoot = {{ who = 'a', to = {} }} }}", ends[1]);
        let look = |now: &Simulation| now.shots().first().map(|shot| (shot.at, shot.outcome));
        each_tick(&facing(layers, ends, &event), look)[1].unwrap()
    };
    assert_eq!(shot(&["..l.."], ENDS), (ground(4, 0), Hit(2)));
    assert_eq!(shot(&["..h.."], ENDS), (ground(2, 0), Blocked));
    assert_eq!(shot(&["..=.."], ENDS), (ground(2, 0), Blocked));
    let downwards = [Pos::new(0, 0, 2), ground(4, 0)];
    assert_eq!(shot(&[".....", ".."], downwards), (ground(4, 0), Hit(2)));
    assert_eq!(shot(&[".....", "..."], downwards), (Pos::new(2, 0, 2), Blocked));
}

#[test]
fn a_shout_carries_over_a_low_wall_and_through_a_bush_but_not_a_hill() {
    for (rows, heard) in [("..l..", 1), ("..*..", 1), ("..h..", 0), ("..#..", 0)] {
        let event = "{ tick = 1, broadcast = { who = 'a', radius = 9 } }";
        let told = each_tick(&facing(&[rows], ENDS, event), |now| now.broadcasts().to_vec());
        assert_eq!(told[1][0].recipients.len(), heard, "{rows}");
    }
}

#[test]
fn a_door_hides_while_closed_unless_it_is_low() {
    let events = "{ tick = 1, close = [2, 0] }, { tick = 3, open = [2, 0] }";
    assert_eq!(sees(&facing(&["..+.."], ENDS, events)), [true, false, false, true, true]);
    assert_eq!(sees(&facing(&["..g.."], ENDS, events)), [true; 5]);
}

fn painting(cells: [&str; 4]) -> String {
    let event = |(cell, tick)| format!("{{ tick = {tick}, terrain = {{ at = [2, 0], {cell} }} }}");
    cells.into_iter().zip(1..).map(event).collect::<Vec<_>>().join(", ")
}

#[test]
fn sets_follow_an_edit_that_changes_only_heights_and_so_does_a_snapshot() {
    let events = painting(["cell = 'h'", "cell = '.'", "cell = '#'", "cell = 'l'"]);
    let text = facing(&["....."], ENDS, &events);
    assert_eq!(sees(&text), [true, false, true, false, true]);
    let scenario = scenario(&text);
    for (snapshot, map) in
        each_tick(&text, |now| (now.snapshot().unwrap(), now.interest().map().clone()))
    {
        assert!(*Simulation::restore(&scenario, &snapshot).unwrap().interest().map() == map);
    }
}

#[test]
fn an_edit_keeps_the_floor_that_the_cell_was_drawn_on() {
    let events = painting(["cell = 'l'", "cell = 'void'", "cell = 'h'", "cell = '.', floor = 3"]);
    let text = facing(&["..h.."], ENDS, &events).replace("{ rows", "{ floor = 100, rows");
    let (none, at) = (Heights::default(), ground(2, 0));
    let high = none.with_floor(100);
    assert_eq!(
        each_tick(&text, |now| now.interest().map().heights(at)),
        [high.with_raise(20), high.with_height(10), none, none.with_raise(20), none.with_floor(3)]
    );
}

#[test]
fn only_tells_a_low_wall_from_a_tall_one() {
    let event = "{ tick = 0, terrain = { area = [0, 0, 5, 1], cell = '~', only = 'l' } }";
    let cells = |now: &Simulation| [1, 2].map(|x| now.interest().map().cell(ground(x, 0)));
    assert_eq!(each_tick(&facing(&[".l#.."], ENDS, event), cells)[0], [Cell::WATER, Cell::WALL]);
}

#[test]
fn an_event_may_not_raise_a_floor_past_the_limit() {
    for place in ["at = [2, 0]", "at = [2, 0], radius = 1"] {
        let event = format!("{{ tick = 1, terrain = {{ {place}, cell = 'h' }} }}");
        let text = facing(&["....."], ENDS, &event).replace("{ rows", "{ floor = 65516, rows");
        let error = Scenario::parse(&text, "a.toml").unwrap_err();
        assert!(error.message().contains("is 65536") && error.line() == Some(8), "{error}");
        scenario(&text.replace("65516", "65515"));
        scenario(&text.replace("'ray'", "'roofed'"));
    }
}

#[test]
fn why_gives_the_blocking_span_and_the_lines_height() {
    let text = facing(&[".....", "..."], [Pos::new(0, 0, 2), ground(4, 0)], "");
    let folder = folder_with(&[("a.toml", &text)]);
    let ask = ["why", "a.toml", "--tick", "0", "--watcher", "a", "--target", "b", "--json"];
    let answer = layersim(folder.path(), &ask).json();
    assert_eq!(answer["span"], json!({ "kind": "ground", "bottom": 28, "top": 30 }));
    assert_eq!((&answer["blocked_at"], &answer["line_height"]), (&json!([2, 0, 2]), &json!(30)));
    let words =
        "blocked by the ground at [2, 0, 2]: it spans heights 28 to 30, and the line is at 30";
    assert_eq!(layersim(folder.path(), &ask[..8]).out.matches(words).count(), 2);
}
