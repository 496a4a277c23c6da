//! `bench` and `sweep` on a map with no scenario.

use png::{BitDepth, ColorType};

use crate::common::Folder;
use crate::pictures::png;

#[test]
fn a_bare_map_of_any_kind_is_filled_with_wanderers_and_the_note_says_how() {
    let folder = Folder::new();
    folder.write("rows.txt", "....\n.#..");
    folder.write("open.toml", "map.size = 9");
    folder.write("h.png", png((2, 2), ColorType::Grayscale, BitDepth::Eight, &[255; 4]));
    folder.write("hills.toml", "map.heightmap = { file = 'h.png', height = 9, cell = 0.5 }");
    let plain = "range=16, speed=1,";
    let cases = [("rows.txt", plain), ("open.toml", plain), ("h.png", plain)];
    for (file, words) in cases.into_iter().chain([("hills.toml", "range=32 (16 m), speed=0.5 (5")])
    {
        let run = folder.run(&format!("bench {file} --entities 7 --ticks 3 --json"));
        assert_eq!(run.json()["entities"], 7, "{file}");
        assert!(run.err.contains("bare map") && run.err.contains(words), "{}", run.err);
    }
    let run = folder.run("sweep rows.txt --entities 3,5 --ticks 3 --csv -");
    assert_eq!((run.code, run.out.lines().count()), (Some(0), 3), "{}", run.err);
}

#[test]
fn a_scenario_is_never_taken_for_a_bare_map_and_walls_hold_nobody() {
    let folder = Folder::new();
    folder.write("half.toml", "map.size = 9\nspawn = [{ count = 2 }]");
    folder.write("walls.txt", "##");
    for (file, words) in [("half.toml", "needs `ticks`"), ("walls.txt", "no walkable cell")] {
        let run = folder.run(&format!("bench {file}"));
        assert!(run.code == Some(2) && run.err.contains(words), "{}", run.err);
    }
}
