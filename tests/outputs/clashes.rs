//! No output is a file that the command has read, or another of its outputs.

use std::fs;

use crate::contents;
use crate::support::{Folder, YARD};

const SCENARIO: &str = "ticks = 2\nmap.file = 'map.toml'\nspawn = [{ name = 'a', count = 2 }]";
const TILED: &str = r#"<map orientation="orthogonal" width="4" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="tiles.tsx"/>
<layer name="ground" width="4" height="1"><data encoding="csv">1,1,1,1</data></layer>
<objectgroup name="things"><object id="1" template="thing.tx" x="0" y="8"/></objectgroup></map>"#;
const TILESET: &str = r#"<tileset name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1">
<tile id="0"><properties><property name="solid" type="bool" value="false"/></properties></tile>
</tileset>"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="props.tsx"/>
<object gid="1" width="8" height="8"/></template>"#;

/// Each is named by the one before, or by one further up.
const FILES: [(&str, &str); 7] = [
    ("s.toml", SCENARIO),
    ("map.toml", "[map]\nlayers = [{ file = 'level.tmx' }, { layer = 2, file = 'deck.txt' }]"),
    ("deck.txt", "..\n"),
    ("level.tmx", TILED),
    ("tiles.tsx", TILESET),
    ("thing.tx", TEMPLATE),
    ("props.tsx", TILESET),
];

/// Each way to write a file from a scenario.
const WRITERS: [&str; 11] = [
    "run s.toml --record",
    "run s.toml --trace",
    "run s.toml --stats",
    "bench s.toml --save",
    "bench s.toml --html",
    "bench s.toml --csv",
    "bench s.toml --series",
    "sweep s.toml --save",
    "sweep s.toml --csv",
    "view s.toml --output",
    "render s.toml --output",
];

fn nested() -> Folder {
    let folder = Folder::with(SCENARIO);
    FILES.iter().for_each(|(name, text)| folder.write(name, text));
    folder
}

#[track_caller]
fn refuse(folder: &Folder, arguments: &str, words: &str) {
    let before = contents(folder);
    assert_eq!(folder.run(arguments).exits(2).says(words).out, "", "{arguments}");
    assert!(contents(folder) == before, "{arguments}");
}

#[test]
fn a_file_at_any_depth_is_spared_by_every_command() {
    let folder = nested();
    for (name, _) in FILES {
        // A picture's name must end in `.png`, so each file gets such a name as well.
        fs::hard_link(folder.path().join(name), folder.path().join("link.png")).unwrap();
        for writer in WRITERS {
            refuse(&folder, &format!("{writer} link.png"), "would overwrite link.png");
        }
        refuse(&folder, &format!("run s.toml --trace {name}"), "which this command reads");
        if name != "s.toml" {
            refuse(&folder, "render map.toml --output link.png", "would overwrite link.png");
        }
        fs::remove_file(folder.path().join("link.png")).unwrap();
    }
    for (number, writer) in WRITERS.iter().enumerate() {
        folder.run(&format!("{writer} {number}.png")).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_file_is_spared_by_any_name() {
    let folder = nested();
    let link = |to, name| std::os::unix::fs::symlink(to, folder.path().join(name)).unwrap();
    link("tiles.tsx", "near");
    link("near", "far");
    link(".", "here");
    link("s.toml", "alias.toml");
    let whole = folder.path().join("tiles.tsx").display().to_string();
    for name in ["./tiles.tsx", "far", "here/here/tiles.tsx", &whole] {
        refuse(&folder, &format!("run s.toml --trace {name}"), "would overwrite");
    }
    refuse(&folder, "run alias.toml --trace s.toml", "would overwrite");
}

#[test]
fn recordings_events_baselines_and_shards_are_spared() {
    let folder = Folder::with(YARD);
    folder.write("more.toml", "spawn = [{ name = 'late', tick = 5 }]");
    for command in ["run s.toml --record r", "bench s.toml --save base", "sweep s.toml --save all"]
    {
        folder.run(command).exits(0);
    }
    for (file, writer) in [
        ("r", "replay r --trace"),
        ("r", "replay r --stats"),
        ("r", "recover r --output"),
        ("r", "view r --output"),
        ("r", "render r --output"),
        ("r", "run --resume r --from 3 --record"),
        ("more.toml", "run --resume r --from 3 --events more.toml --trace"),
        ("base", "bench s.toml --baseline base --html"),
        ("all", "sweep --merge all --csv"),
    ] {
        fs::hard_link(folder.path().join(file), folder.path().join("link.png")).unwrap();
        refuse(&folder, &format!("{writer} link.png"), "would overwrite link.png");
        fs::remove_file(folder.path().join("link.png")).unwrap();
    }
}

#[test]
fn two_outputs_are_not_one_file() {
    let folder = Folder::with(YARD);
    folder.write("old", "old");
    fs::hard_link(folder.path().join("old"), folder.path().join("twin")).unwrap();
    let mut pairs = vec![("old", "twin"), ("new", "./new"), ("-", "-")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("new", folder.path().join("dangling")).unwrap();
        pairs.extend([("new", "dangling"), ("dangling", "new")]);
    }
    for (first, second) in pairs {
        for [command, a, b] in [
            ["run", "--trace", "--stats"],
            ["bench", "--save", "--csv"],
            ["sweep", "--save", "--csv"],
        ] {
            let arguments = format!("{command} s.toml {a} {first} {b} {second}");
            refuse(&folder, &arguments, &format!("{a} and {b} would both write"));
        }
    }
    refuse(&folder, "run s.toml --record old --stats twin", "would both write");
}

#[test]
fn a_sweep_goes_on_in_the_file_that_it_has_read() {
    let folder = Folder::with(YARD);
    let sweep = "sweep s.toml --seed 1,2 --save all";
    folder.run(sweep).exits(0);
    let start: String = folder.read("all").split_inclusive('\n').take(2).collect();
    folder.write("all", &start);
    folder.run(sweep).exits(0).says("has 1 of 2 points already");
    assert_eq!(folder.read("all").strip_prefix(&start).unwrap().lines().count(), 1);
}

#[test]
fn every_command_takes_a_scenario_by_any_name() {
    let folder = Folder::with(YARD);
    folder.write("dotted.scn", YARD);
    for command in [
        "run {} --json",
        "check {} --json",
        "line {} --from 0,0 --to 3,9 --json",
        "path {} --from 0,0 --to 3,9 --json",
        "why {} --tick 1 --watcher 1 --target 2 --json",
        "diff {} s.toml --json",
        "render {} --tick 2 --bare",
        "test {}",
        "bench {} --threshold entities==40 --csv b.csv --json",
        "sweep {} --threshold entities==40 --csv s.csv",
        "view {} --output page.html",
    ] {
        let [plain, dotted] =
            ["s.toml", "dotted.scn"].map(|file| folder.run(&command.replace("{}", file)).exits(0));
        // The others print the file's name, or times.
        if !["test", "bench", "sweep", "view"].iter().any(|it| command.starts_with(it)) {
            assert_eq!(plain.out, dotted.out, "{command}");
        }
    }
}
