//! The rules by which rows become entities.

use layersim::scenario::Scenario;

use super::{field, load, played, rooms, shown};
use crate::support::{folder_with, project};

const HEADER: &str = "time,id,x,y\n";

fn log(rows: &str) -> String {
    HEADER.to_owned() + &rows.replace(' ', "\n")
}

#[test]
fn an_entity_moves_in_a_straight_line_and_goes_after_its_last_row() {
    let found = played(&field(5), "", log("104,a,6,0 100,a,0,3"));
    assert_eq!(found, ["1@0,3", "1@1,2", "1@3,1", "1@4,0", "1@6,0", ""]);
    assert_eq!(played(&field(2), "", log("0,a,0.1,0.9999999 2,a,1.9,0.9999999"))[1], "1@1,0");
}

#[test]
fn a_row_belongs_to_the_nearest_tick_where_the_latest_wins() {
    let rows = "0,a,0,0 1.4,a,3,0 0.5,a,2,0 0.49,a,1,0 2,a,4,0 2,a,5,0";
    assert_eq!(played(&field(2), "", log(rows)), ["1@1,0", "1@3,0", "1@5,0"]);
    // Every other frame is a tie, and all ties go the same way.
    let frames: Vec<_> = (0..19).map(|frame| format!("{frame},a,{},0", frame / 2)).collect();
    let found = played(
        "ticks = 9\ntick_rate = 30\nmap.size = 10",
        "frame_rate = 60",
        log(&frames.join(" ")),
    );
    assert_eq!(found, Vec::from_iter((0..10).map(|x| format!("1@{x},0"))));
}

#[test]
fn rows_more_than_the_gap_apart_are_two_entities() {
    let rows = log("0.1,a,0,0 5.1,a,5,0 10.2,a,9,0");
    let found = played(&field(10), "", &rows);
    assert_eq!([&found[4], &found[5], &found[6], &found[10]], ["1@4,0", "1@5,0", "", "2@9,0"]);
    assert_eq!(played(&field(10), "gap = 6", &rows)[10], "1@9,0");
    let notes = load(&field(10), "gap = 1", &rows).unwrap().notes();
    assert!(notes[0].contains("most rows are more than `gap`"), "{notes:?}");
}

#[test]
fn times_in_days_are_noted() {
    let rows: Vec<_> = (0..20).map(|second| format!("46082.{second:05},a,0,0")).collect();
    let notes = load(&field(0), "", log(&rows.join(" "))).unwrap().notes();
    assert!(notes[0].contains("most rows share a tick"), "{notes:?}");
}

#[test]
fn ids_follow_the_spawns_in_the_order_of_the_earliest_rows() {
    let top = field(1) + "spawn = [{ at = [9, 9] }, { at = [8, 8], tick = 1 }]";
    let rows = log("1,c,3,0 0.4,a,1,0 0.2,b,2,0 0.1,a,1,0 1,b,2,0");
    assert_eq!(played(&top, "", rows), ["1@9,9 2@2,0 3@1,0", "1@9,9 2@2,0 4@8,8 5@3,0"]);
}

#[test]
fn tracks_share_a_clock_and_no_ids() {
    let folder = folder_with(&[("a.csv", &log("12,x,1,1")), ("b.csv", &log("10,x,2,2 12,x,2,2"))]);
    let text = field(2) + "track = [{ file = 'a.csv' }, { file = 'b.csv', range = 3 }]";
    let scenario = Scenario::parse(&text, folder.path().join("two.toml")).unwrap();
    assert_eq!(shown(&scenario), ["1@2,2", "1@2,2", "1@2,2 2@1,1"]);
}

#[test]
fn a_window_starts_the_run_later_in_the_log() {
    let rows = log("50,a,0,0 51,a,1,0 52,a,2,0 53,a,3,0 54,a,4,0");
    assert_eq!(played(&field(2), "window = [2, 3]", &rows), ["1@2,0", "1@3,0", ""]);
    let error = load(&field(2), "window = [60, 70]", &rows).unwrap_err();
    assert_eq!(error.message(), "no row is in the `window`: the last comes after 4 seconds");
}

#[test]
fn an_origin_and_a_cell_size_lay_the_log_over_the_map() {
    let (keys, rows) = ("origin = [-2, 1]\ncell_size = 0.5", log("0,a,-0.3,2.1"));
    assert_eq!(played(&field(0), keys, &rows), ["1@3,2"]);
    assert_eq!(played(&field(0), "origin = [-2, 6]\ny_north = true", &rows), ["1@1,3"]);
}

#[test]
fn a_point_in_a_wall_goes_to_the_nearest_walkable_cell_and_is_counted() {
    let top = rooms(&[".#####.|.#####.|#######"], 0, "");
    let rows = log("0,a,2,1 0,b,3.9,0.5 0,c,3.1,0.5 0,d,5,2 0,e,6,0");
    let scenario = load(&top, "", rows).unwrap();
    assert_eq!(shown(&scenario), ["1@0,1 2@6,0 3@0,0 4@6,1 5@6,0"]);
    assert!(scenario.notes()[0].starts_with("note: log.csv: 4 of 5 points were in a wall"));
    let between = played(&rooms(&[".##."], 3, ""), "", log("0,a,0.5,0 3,a,3.5,0"));
    assert_eq!(between, ["1@0,0", "1@0,0", "1@3,0", "1@3,0"]);
}

#[test]
fn the_ground_is_that_of_the_tick() {
    let events = "event = [{ tick = 2, terrain = { at = [1, 0], cell = '.' } }]";
    let found = played(&rooms(&[".#"], 2, events), "", log("0,a,1,0 2,a,1,0"));
    assert_eq!(found, ["1@0,0", "1@0,0", "1@1,0"]);
}

#[test]
fn layers_come_from_a_column_from_floors_or_from_a_key() {
    let top = rooms(&["...", "..."], 0, "");
    for (keys, log) in [
        ("", "time,id,x,y,layer\n0,a,1,0,2"),
        ("", "time,id,x,y,z\n0,a,1,0,2.5"),
        ("", "time,id,x,y,z,layer\n0,a,1,0,1,2"),
        ("layer = 2", "time,id,x,y,z\n0,a,1,0,1"),
        ("floors = [2.8]\ncell_size = 2", "time,id,x,y,z\n0,a,2,0,3"),
        ("floors = [1]\ncolumns = { y = 'z', z = 'y' }", "time,id,x,y,z\n0,a,1,1,0"),
    ] {
        assert_eq!(played(&top, keys, log), ["1@1,0^2"], "{keys} {log}");
    }
    for (keys, log, cause) in [
        ("", "time,id,x,y\n0,a,1,0", "needs a column `z` or `layer`"),
        ("cell_size = 2", "time,id,x,y,z\n0,a,1,0,1", "could be a height or the number of a layer"),
        ("", "time,id,x,y,layer\n0,a,1,0,0", "layers count from 1 to 2"),
        ("layer = 3", "time,id,x,y\n0,a,1,0", "layers count from 1 to 2"),
    ] {
        let error = load(&top, keys, log).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    assert_eq!(played(&field(0), "", "time,id,x,y,z\n0,a,1,0,7.5"), ["1@1,0"]);
}

#[test]
fn between_layers_an_entity_takes_the_one_that_is_there() {
    let top = rooms(&["..###", "  ..."], 4, "");
    let found = played(&top, "", "time,id,x,y,layer\n0,a,0,0,1\n4,a,4,0,2");
    assert_eq!(found, ["1@0,0", "1@1,0", "1@2,0^2", "1@3,0^2", "1@4,0^2"]);
}

#[test]
fn on_a_mesh_the_points_are_the_meshs_own() {
    let quad = |y: f64| format!("v -4 {y} -4\nv -4 {y} 4\nv 4 {y} 4\nv 4 {y} -4\nf -4 -3 -2 -1\n");
    let folder = folder_with(&[("decks.obj", &(quad(0.0) + &quad(4.0)))]);
    let path = folder.path().join("decks.obj");
    let top = |rest: &str| format!("ticks = 0\nmap.file = '{}'\n{rest}", path.display());
    let spawns = "spawn = [{ at.world = [-1.2, 0, 2.2] }, { at.world = [1.3, 4.1, -3.1] }]";
    let wanted = shown(&Scenario::parse(&top(spawns), "spawns.toml").unwrap());
    assert!(wanted[0].ends_with("^2"));
    assert_eq!(played(&top(""), "", "time,id,x,y,z\n0,a,-1.2,0,2.2\n0,b,1.3,4.1,-3.1"), wanted);
    assert_eq!(played(&top(""), "", "time,id,x,y,layer\n0,a,5,6,2"), ["1@5,6^2"]);
    assert_eq!(load(&top(""), "", "time,id,x,y,z\n0,a,50,0,0").unwrap_err().line(), Some(2));
}

#[test]
fn on_a_mesh_a_point_far_from_any_floor_goes_to_the_nearest() {
    let quad =
        |x: i32| format!("v {x} 0 0\nv {x} 0 2\nv {0} 0 2\nv {0} 0 0\nf -4 -3 -2 -1\n", x + 2);
    let folder = folder_with(&[("islands.obj", &(quad(0) + &quad(12)))]);
    let top = format!("ticks = 0\nmap.file = '{}'", folder.path().join("islands.obj").display());
    let in_the_sea = load(&top, "", "time,id,x,y,z\n0,a,9,0,0.7").unwrap();
    assert_eq!(shown(&in_the_sea), played(&top, "", "time,id,x,y,z\n0,a,12.1,0,0.7"));
    assert!(in_the_sea.notes().concat().contains("1 of 1 points"));
    let under = load(&top, "", "time,id,x,y,z\n0,a,1,-9,1").unwrap_err();
    assert_eq!(under.message(), "nothing is walkable within 64 cells of this point");
}

#[test]
fn events_act_on_the_tracked_but_the_log_moves_them() {
    let events = "event = [{ tick = 1, teleport = { who = 'p', to = [9, 9] } }, { tick = 3, despawn = 'p' }]";
    let rows = log("0,a,0,0 4,a,4,0");
    assert_eq!(played(&(field(4) + events), "", &rows), ["1@0,0", "1@9,9", "1@2,0", "", ""]);
    let steer = "event = [{ tick = 1, set = { who = 'p', behavior = 'wander' } }]";
    assert!(
        load(&(field(4) + steer), "", &rows).unwrap_err().message().contains("moved by its log")
    );
    assert_eq!(load(&field(4), "speed = 2", &rows).unwrap_err().message(), "unknown key `speed`");
    assert!(load(&field(4), "", &rows).unwrap().with_setting("speed", "2", &[]).is_err());
}

#[test]
fn the_tracked_hold_no_exclusive_cell() {
    let rest =
        "exclusive = true\nspawn = [{ at = [0, 0], behavior.walk = 'EEE' }, { at = [2, 0] }]";
    let found = played(&rooms(&["...."], 3, rest), "", log("0,a,1,0 1,a,1,0 2,a,2,0 3,a,3,0"));
    assert_eq!(found[1], "1@1,0 2@2,0 3@1,0");
    assert_eq!(found[3], "1@1,0 2@2,0 3@3,0");
}

#[test]
#[ignore = "needs ../shared"]
fn a_filmed_crowd_plays_by_settings_alone() {
    let text = format!(
        "ticks = 1656\ntick_rate = 25\nmap.size = [24, 36]\n[[track]]\nfile = '{}'\n\
         columns.time = 'frame'\nframe_rate = 25\norigin = [-3, -2]\ncell_size = 0.25",
        project("../shared/data/tracks/040_c_56_h-.txt").display()
    );
    let found = shown(&Scenario::parse(&text, "crowd.toml").unwrap());
    let people = || found.iter().flat_map(|tick| tick.split_whitespace());
    let ids = people().map(|one| one.split('@').next().unwrap().parse::<u64>().unwrap());
    assert_eq!((ids.max(), people().count()), (Some(75), 63_110));
    assert!(found[0].starts_with("1@20,18 "));
}
