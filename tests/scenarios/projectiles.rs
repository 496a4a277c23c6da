//! Projectiles keep to the line rule on their own channel.

use layersim::record::ShotOutcome::{self, Blocked, Flying, Hit, Miss};
use layersim::{Channel, Pos};

use crate::random::{self, Dice};
use crate::support::{drawn, each_tick, finished, ground, scenario};

/// Where each shot is after each tick of its flight.
fn flights(text: &str) -> Vec<(Pos, ShotOutcome)> {
    each_tick(text, |now| {
        now.shots().iter().map(|shot| (shot.at, shot.outcome)).collect::<Vec<_>>()
    })
    .concat()
}

/// On tick 1, the archer (id 1) shoots at the deer (id 2), which it must see.
fn hunt(layers: &[&str], archer: Pos, deer: Pos, rest: &str) -> Vec<(Pos, ShotOutcome)> {
    let rest = format!(
        "spawn = [{{ name = 'archer', at = {archer} }}, {{ name = 'deer', at = {deer} }}]\n\
         event = [{{ tick = 1, shoot = {{ who = 'archer', target = 'deer', speed = 3 }} }}]\n{rest}"
    );
    flights(&drawn(layers, 5, &rest))
}

#[test]
fn an_arrow_flies_its_speed_each_tick() {
    let found = hunt(&["........"], ground(0, 0), ground(7, 0), "");
    assert_eq!(found, [(ground(3, 0), Flying), (ground(6, 0), Flying), (ground(7, 0), Hit(2))]);
    assert_eq!(hunt(&["."], ground(0, 0), ground(0, 0), ""), [(ground(0, 0), Hit(2))]);
}

#[test]
fn an_arrow_stops_at_a_window_that_the_archer_sees_through() {
    let cases = [
        ("afar", "...=..", (5, 0), (3, 0)),
        ("point-blank", ".=.", (2, 0), (1, 0)),
        ("diagonally", "...|.=.|...", (2, 2), (1, 1)),
        ("diagonally and point-blank", ".=|=.", (1, 1), (1, 0)),
        ("through a diagonal row of panes", "...=|..=.|.=..|=...", (3, 3), (2, 1)),
    ];
    for (how, rows, deer, window) in cases {
        let found = hunt(&[rows], ground(0, 0), ground(deer.0, deer.1), "");
        assert_eq!(found, [(ground(window.0, window.1), Blocked)], "{how}");
    }
    assert_eq!(hunt(&[".=|.."], ground(0, 0), ground(1, 1), ""), [(ground(1, 1), Hit(2))]);
}

#[test]
fn nobody_shoots_at_what_they_do_not_see() {
    assert_eq!(hunt(&[".*."], ground(0, 0), ground(2, 0), ""), []);
}

#[test]
fn a_roofed_deck_shields_those_under_it_and_not_those_beside_it() {
    let (layers, archer) = (["....", "..."], Pos::new(0, 0, 2));
    let roofed = "channels.projectile.cross_layer = 'roofed'";
    for x in 0..3 {
        assert_eq!(hunt(&layers, archer, ground(x, 0), roofed), [(Pos::new(x, 0, 2), Blocked)]);
        assert_eq!(hunt(&layers, archer, ground(x, 0), ""), [(ground(x, 0), Hit(2))]);
    }
    assert_eq!(hunt(&layers, archer, ground(3, 0), roofed), [(ground(3, 0), Hit(2))]);
}

/// Shots between random cells, at a cell on which a target stands.
#[test]
fn a_shot_hits_just_when_the_line_is_clear_and_never_under_a_roof() {
    let (mut hits, mut shielded) = (0, 0);
    for seed in 0..12 {
        let rule = ["roofed", "roofed", "top-down", "isolated"][seed as usize % 4];
        let whole = random::scenario(seed);
        let head = format!("ticks = 20\nsight.cross_layer = '{rule}'\n");
        let table = &whole[whole.find("[map]").unwrap()..];
        let map = scenario(&format!("{head}{table}")).map().clone();
        let (mut dice, mut spawns, mut events) = (Dice::new(seed), String::new(), String::new());
        let cells = (1..=3).flat_map(|layer| {
            (0..map.width()).flat_map(move |x| (121..135).map(move |y| Pos::new(x, y, layer)))
        });
        let cells: Vec<Pos> = cells.filter(|&at| map.cell(at).is_walkable()).collect();
        for pair in 0..150 {
            let (from, to, speed) = (dice.pick(&cells), dice.pick(&cells), 2 + dice.below(6));
            spawns += &format!("{{ name = 'a{pair}', at = {from}, range = 0 }},");
            spawns += &format!("{{ name = 'd{pair}', at = {to}, range = 0 }},");
            events += &format!(
                "{{ tick = 0, shoot = {{ who = 'a{pair}', target = 'd{pair}', to = {to}, speed = {speed} }} }},"
            );
        }
        let text = format!("{head}spawn = [{spawns}]\nevent = [{events}]\n{table}");
        let mut shots = each_tick(&text, |now| now.shots().to_vec()).concat();
        shots.retain(|shot| shot.outcome != Flying);
        assert_eq!(shots.len(), 150);
        for shot in shots {
            let line = map.line(shot.from, shot.to, Channel::PROJECTILE).unwrap();
            let wanted = if line.is_clear() { Hit(shot.shooter + 1) } else { Blocked };
            assert_eq!(shot.outcome, wanted, "seed {seed}: {shot:?}");
            assert!(line.blocked_at().is_none_or(|at| at == shot.at), "seed {seed}: {shot:?}");
            let mut above = shot.to.layer + 1..=shot.from.layer;
            let is_covered =
                above.any(|layer| !map.cell(Pos::new(shot.to.x, shot.to.y, layer)).is_void());
            if rule == "roofed" && is_covered {
                assert_eq!(shot.outcome, Blocked, "seed {seed}: {shot:?}");
                shielded += 1;
            }
            hits += usize::from(line.is_clear());
        }
    }
    assert!(hits > 200 && shielded > 100, "{hits} {shielded}");
}

#[test]
fn an_arrow_misses_a_target_that_has_moved_and_stops_at_a_door_that_has_closed() {
    let text = |event: &str| {
        let rest = format!(
            "spawn = [{{ name = 'archer', at = [0, 0] }}, {{ name = 'deer', at = [5, 0] }}]\n\
             event = [{{ tick = 1, shoot = {{ who = 'archer', target = 'deer', speed = 3 }} }}, \
             {{ tick = 2, {event} }}]"
        );
        drawn(&["....+.|......"], 3, &rest)
    };
    assert_eq!(flights(&text("teleport = { who = 'deer', to = [5, 1] }"))[1], (ground(5, 0), Miss));
    assert_eq!(flights(&text("close = [4, 0]"))[1], (ground(4, 0), Blocked));
}

#[test]
fn a_shot_at_a_cell_hits_the_first_in_its_way_unless_it_names_a_target() {
    let text = |keys: &str| {
        let rest = format!(
            "spawn = [{{ name = 'archer', at = [0, 0] }}, {{ name = 'friend', at = [1, 0] }}, \
             {{ name = 'deer', at = [2, 0] }}]\n\
             event = [{{ tick = 0, shoot = {{ who = 'archer', to = [3, 0], {keys} }} }}]"
        );
        drawn(&["...."], 0, &rest)
    };
    assert_eq!(flights(&text("")), [(ground(1, 0), Hit(2))]);
    assert_eq!(flights(&text("target = 'deer'")), [(ground(2, 0), Hit(3))]);
}

#[test]
fn a_hit_despawns_the_nearest_first_and_only_once() {
    let rest = "spawn = [{ name = 'archer', count = 2, at = [0, 0], behavior = \
                { repeat = { shoot = { target = 'deer', despawn = true } } } }, \
                { name = 'deer', at = [4, 0] }, { name = 'deer', at = [0, 2] }]";
    let text = drawn(&[".....|.....|....."], 3, rest);
    assert_eq!(each_tick(&text, |now| now.members("deer")), [vec![3, 4], vec![3], vec![], vec![]]);
    let tally = finished(&text).tally();
    assert_eq!([tally.shots(), tally.hits()], [4, 2]);
}

#[test]
#[ignore = "slow"]
fn too_many_projectiles_are_refused_by_name() {
    let keys = "speed = 1000, behavior.repeat.shoot.to = [1, 0]";
    let error = crate::broadcasts::refusal(100_000, keys, "");
    assert_eq!(error, "tick 1 would pass the limit of 8388608 projectiles in the air");
}
