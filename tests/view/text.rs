//! `render` as text.

use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use layersim::{Cell, Channel, Pos};

use crate::support::{EVERYTHING, Folder};

#[test]
fn the_bridge_is_drawn_layer_by_layer_or_stacked() {
    let folder = Folder::new();
    let expected = "\
Bridge, tick 1: under #2 at [1, 1, 1] sees 1

Layer 1     Layer 2
:://::
:@::::        O/
::::::        //
:://::
";
    let text = folder.succeed("render bridge.toml --tick 1 --watch under");
    assert!(text.starts_with(expected), "{text}");
    assert!(text.contains("o over") && text.contains("/ ramp"));
    let stacked =
        |flags| folder.succeed(&format!("render bridge.toml --layout stacked --bare {flags}"));
    assert_eq!(stacked("--tick 1"), "..//..\n.uo/..\n..//..\n..//..\n");
    assert_eq!(stacked("--map-only --area 1,1,99,1"), ".//..\n");
    assert_eq!(stacked("--every 4 --layer 1 --area 0,1,6,1"), "u.....\n\n...u..\n");
}

#[test]
fn a_text_map_is_drawn_as_it_was_written() {
    let (folder, rows) = (Folder::new(), "#=+#\n. ~*\n <>\n");
    folder.write("rows.txt", rows);
    assert_eq!(folder.succeed("render rows.txt --bare"), rows);
    assert_eq!(folder.json("render rows.txt --bare")["text"], rows);
}

#[test]
fn a_map_by_itself_shows_the_view_from_a_cell() {
    let folder = Folder::new();
    folder.write("rows.txt", "..#..\n.....\n");
    assert_eq!(folder.succeed("render rows.txt --watch 0,0 --bare"), "@:#..\n::::.\n");
    assert_eq!(folder.succeed("render rows.txt --watch 4,1 --range 1 --bare"), "..#.:\n...:@\n");
    folder.refuse("render rows.txt --watch 9,9", "--watch");
    folder.refuse("render bridge.toml --watch under --range 3", "--range is for a map");
}

#[test]
fn a_view_is_the_floor_in_range_that_has_a_clear_line() {
    let folder = Folder::new();
    let mut simulation = Simulation::new(&Scenario::parse(EVERYTHING, "a.toml").unwrap()).unwrap();
    let layers = [1, 2].map(|layer| {
        let flags = format!("--from 0 --watch guard --area 0,0,16,8 --layer {layer} --bare");
        folder.succeed(&format!("render everything.toml {flags}"))
    });
    let mut counts = [0; 2];
    for tick in 0..=48 {
        simulation.step().unwrap();
        let frame = simulation.frame().unwrap();
        let guard = frame.entities().into_iter().find(|it| it.name() == "guard").unwrap();
        for (text, layer) in layers.iter().zip(1..) {
            for (row, y) in text.lines().skip(tick * 9).zip(0..8) {
                for (character, x) in row.chars().zip(0..).filter(|(it, _)| ".:".contains(*it)) {
                    let (from, to) = (guard.position(), Pos::new(x, y, layer));
                    let is_clear = frame.map().line(from, to, Channel::SIGHT).unwrap().is_clear();
                    let is_seen = is_clear && from.distance_squared(to) <= 36;
                    assert_eq!(frame.map().cell(to), Cell::FLOOR);
                    assert_eq!(character == ':', is_seen, "{to} on tick {tick}");
                    counts[usize::from(is_seen)] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
}

#[test]
fn without_an_area_the_window_follows_the_watcher_and_waits_for_it() {
    let folder = Folder::new();
    let ant = "{ name = 'ant', at = [10, 0], tick = 1, range = 1, behavior = { walk = 'E' } }";
    let spawn = format!("spawn = [{ant}, {{ name = 'post', at = [12, 0] }}]");
    folder.write("a.toml", format!("ticks = 2\nmap.size = [30, 1]\n{spawn}"));
    let text = folder.succeed("render a.toml --to 2 --watch ant --bare");
    assert_eq!(text, "......p..\n\n...:@:p..\n\n...:@P...\n");
    folder.refuse("render a.toml --watch ant", "on tick 0");
}

#[test]
fn only_colour_puts_escapes_in_the_text() {
    let folder = Folder::new();
    let spawn = r#"spawn = [{ name = "\u001b[2Jred" }]"#;
    folder.write("a.toml", format!("name = \"\\u001b[2J\"\nticks = 0\nmap.size = [2, 1]\n{spawn}"));
    assert!(!folder.succeed("render a.toml --watch 1").contains('\x1b'));
    let coloured = folder.succeed("render a.toml --watch 1 --color always");
    assert!(coloured.contains("\x1b[38;5;") && !coloured.contains("\x1b[2J"));
}
