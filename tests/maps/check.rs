//! `layersim check` finds each mistake with its position, and passes what is sound.

use std::collections::{BTreeMap, BTreeSet};

use layersim::import::from_toml;
use layersim::{Direction, Map, Pos};
use serde_json::{Value, json};

use crate::common::{Dice, Folder, Run, positions};

fn check(text: &str, flags: &str) -> Run {
    let folder = Folder::new();
    folder.write("m.toml", text);
    folder.run(format!("check m.toml {flags}").trim())
}

/// Each warning as its kind and its positions.
pub fn warnings(text: &str) -> Value {
    let report = check(text, "--json").json();
    let warnings = report["warnings"].as_array().unwrap().iter();
    warnings.map(|warning| json!([warning["kind"], warning["positions"]])).collect()
}

#[test]
fn the_description_counts_cells_and_chunks_for_each_layer() {
    let text = "[map]\nsize = [300, 200]\nlayers = [{ at = [127, 0], rows = '.+#' }]";
    let report = check(text, "--json").json();
    assert_eq!((&report["width"], &report["height"]), (&json!(300), &json!(200)));
    let layers = json!([
        { "layer": 1, "walkable": 60_000, "blocked": 0, "chunks": 6 },
        { "layer": 2, "walkable": 2, "blocked": 1, "chunks": 2 },
    ]);
    assert_eq!(report["layers"], layers);
}

#[test]
fn strict_exits_with_1_only_if_there_is_a_warning() {
    let (sound, island) = ("map.size = 3", "map.layers = [{ rows = '..#.' }]");
    assert_eq!(check(sound, "--strict").code, Some(0));
    assert_eq!(check(island, "").code, Some(0));
    let run = check(island, "--strict");
    assert_eq!(run.code, Some(1));
    assert!(run.out.contains("1 area that nothing reaches: [3, 0, 1] (1 cell)"), "{}", run.out);
}

#[test]
fn a_one_way_link_must_be_declared() {
    let text = |more| format!("[map]\nsize = 2\nlinks = [{{ at = [0, 0], east = 0{more} }}]");
    assert_eq!(warnings(&text("")), json!([["one-way-link", [[1, 0, 1]]]]));
    assert_eq!(warnings(&text(", one_way = true")), json!([]));
}

#[test]
fn a_place_with_no_way_back_in_either_direction() {
    let text = |from, to| {
        format!(
            "[map]\nlayers = [{{ rows = '...#..' }}]\n\
             portals = [{{ from = [{from}, 0], to = [{to}, 0], one_way = true }}]"
        )
    };
    assert_eq!(warnings(&text(0, 5)), json!([["no-way-back", [[5, 0, 1]]]]));
    assert_eq!(warnings(&text(5, 0)), json!([["no-way-back", [[4, 0, 1]]]]));
}

#[test]
fn a_deck_that_nothing_reaches_and_a_room_behind_a_closed_door() {
    let text = "[map]\nlegend.x = 'closed-door'\nlayers = [{ rows = '..x.' }, { rows = ' ..' }]";
    assert_eq!(warnings(text), json!([["unreachable", [[1, 0, 2]]]]));
    assert_eq!(
        warnings(&format!(
            "{text}\nramps = [{{ from = [0, 0], to = [1, 0, 2] }}, \
        {{ from = [3, 0], to = [2, 0, 2] }}]"
        )),
        json!([["unreachable", [[1, 0, 1]]]])
    );
}

#[test]
fn stairs_without_a_partner() {
    let expected = json!([["lone-stairs", [[1, 0, 1]]], ["lone-stairs", [[2, 0, 2]]]]);
    assert_eq!(warnings("map.layers = [{ rows = '<<.' }, { rows = '>.>' }]"), expected);
}

#[test]
fn a_layer_shifted_by_indented_rows() {
    let text = "[[map.layers]]\nrows = '''\n    ...\n    ...\n    '''";
    assert_eq!(warnings(text), json!([["indented-rows", [[4, 0, 1]]]]));
    let placed = "[[map.layers]]\nrows = '...<'\n[[map.layers]]\nrows = '  .>'";
    assert_eq!(warnings(placed), json!([]));
    let over = |ground: &str, upper: &str| {
        let text = format!("map.layers = [{{ rows = '{ground}' }}, {{ rows = '{upper}' }}]");
        !layersim::import::from_toml(&text).unwrap().warnings.is_empty()
    };
    assert!(!over("......", "  ..."), "a roof that nothing leads to");
    assert!(!over(".<....", "  ..."), "stairs that the roof has no partner for");
    assert!(over(".<....", "  .>."), "stairs that the margin parts");
    assert!(over("....", "  ..."), "a roof that sticks out");
}

#[test]
fn repeats_are_grouped() {
    let text = format!("map.layers = [{{ rows = '..{}' }}]", "#.".repeat(40));
    let run = check(&text, "");
    assert!(run.out.contains("40 areas") && run.out.contains("and 35 more"), "{}", run.out);
    assert!(run.out.ends_with("\n1 warning\n"), "{}", run.out);
    assert_eq!(warnings(&text)[0][1].as_array().unwrap().len(), 40);
}

/// The sizes of the sets of cells that all reach each other, by a search from every cell.
fn plain_parts(map: &Map) -> Vec<usize> {
    let reach = |start: Pos| {
        let (mut seen, mut open) = (BTreeSet::from([start]), vec![start]);
        while let Some(at) = open.pop() {
            let steps = Direction::ALL.into_iter().filter_map(|direction| map.step(at, direction));
            open.extend(steps.chain(map.portals(at)).filter(|&to| seen.insert(to)));
        }
        (start, seen)
    };
    let cells = positions(map).filter(|&at| map.cell(at).is_walkable());
    let reached: BTreeMap<_, _> = cells.map(reach).collect();
    let part = |(at, seen): (&Pos, &BTreeSet<Pos>)| -> Vec<Pos> {
        seen.iter().copied().filter(|other| reached[other].contains(at)).collect()
    };
    reached.iter().map(part).collect::<BTreeSet<_>>().iter().map(Vec::len).collect()
}

#[test]
fn connected_parts_match_a_plain_search_on_random_maps_across_chunk_borders() {
    for seed in 0..30 {
        let mut dice = Dice::new(seed);
        let mut text = String::new();
        for _ in 0..2 {
            let mut row = || (0..6).map(|_| dice.pick(b".....## <>") as char).collect::<String>();
            let rows = [(); 6].map(|()| row()).join("\n");
            text += &format!("[[map.layers]]\nat = [125, 125]\nrows = '''\n{rows}'''\n");
        }
        let drawn = from_toml(&text).unwrap().map;
        let cells: Vec<_> = positions(&drawn).filter(|&at| drawn.cell(at).is_walkable()).collect();
        for _ in 0..400 {
            let (from, to, one_way) = (dice.pick(&cells), dice.pick(&cells), dice.below(2) == 0);
            let ends = format!("from = {from}\nto = {to}\none_way = {one_way}");
            text += &match (from.distance_squared(to), from.layer == to.layer) {
                (1, false) if dice.below(2) == 0 => format!("[[map.ramps]]\n{ends}\n"),
                (1, true) if one_way => format!("[[map.links]]\nat = {from}\neast = 0\n"),
                (25.., _) if dice.below(20) == 0 => format!("[[map.portals]]\n{ends}\n"),
                _ => continue,
            };
        }
        let parts = plain_parts(&from_toml(&text).unwrap().map);
        let report = check(&text, "--json").json();
        assert_eq!(report["parts"], parts.len(), "{text}");
        assert_eq!(report["largest_part"], json!(parts.iter().max()), "{text}");
    }
}
