//! Bad input is refused with its file, its line and its cause.

use crate::common::{Folder, assert_refused, load};

/// Each case is the text of a file, the line at fault, and words of the message.
fn assert_all_refused(name: &str, cases: &[(&str, usize, &str)]) {
    for &(text, line, words) in cases {
        let error = assert_refused(load(name, text), words);
        assert!(error.file().is_some_and(|file| file.ends_with(name)), "{error}");
        assert_eq!(error.line(), Some(line), "{error}");
    }
}

#[test]
fn misspelt_keys_and_names_get_a_suggestion() {
    let cases = [
        ("[map]\nsize = 4\ndiagnal = true", 3, "did you mean `diagonal`?"),
        ("[mpa]\nsize = 4", 1, "did you mean `map`?"),
        ("\nsize = 4", 2, "it belongs under `[map]`"),
        ("[[map.layers]]\nrow = '.'", 2, "did you mean `rows`?"),
        ("[map.layers]\nrows = '.'", 1, "double brackets"),
        ("map.size = 4\n[sight]\ncross_layer = 'rofed'", 3, "did you mean `roofed`?"),
        ("[map]\nsize = 4\nlegend.T = 'wal'", 3, "did you mean `wall`?"),
        ("[map]\nsize = 4\nlegend.T = { walk = true, blocks = ['sigt'] }", 3, "mean `sight`?"),
        ("[map]\nsize = 4\nlegend.T = { wlak = true }", 3, "did you mean `walk`?"),
        ("[map]\ngenerate = { kind = 'citty' }", 2, "did you mean `city`?"),
        ("[map]\nsize = 4\n[map.tiled]\nwall = []", 4, "did you mean `walls`?"),
        (
            "[map]\nsize = 4\nplaces.gate = [0, 0]\nportals = [{ from = 'gaet', to = [1, 1] }]",
            4,
            "did you mean `gate`?",
        ),
    ];
    assert_all_refused("m.toml", &cases);
}

#[test]
fn what_pasting_brings_along_is_named() {
    let cases = [
        ("```toml\nmap.size = 4\n```", 1, "not part of it"),
        ("[map]\nsize =\u{a0}4", 2, "no-break"),
        ("[map]\nfile = “a.map”", 2, "curly quotes"),
    ];
    assert_all_refused("m.toml", &cases);
}

#[test]
fn tables_that_describe_no_map() {
    let cases = [
        ("", 1, "there is no map"),
        ("[map]\nfile = 'a.map'\nsize = 4", 3, "one of `file`, `size` and `generate`"),
        ("[map]\nsize = [0, 4]", 2, "0x4"),
        ("[map]\nsize = [4.5, 4]", 2, "4.5 is not a whole number"),
        ("[map]\nfile = 'gone.map'", 2, "cannot read"),
        ("[[map.layers]]\nlayer = 2", 1, "one of `rows` and `file`"),
        ("[[map.layers]]\nrows = '.'\nlayer = 0", 3, "no layer 0"),
        ("[[map.layers]]\nrows = '.'\nat = [-1, 0]", 3, "negative"),
        ("[map]\nsize = 2\n[[map.layers]]\nrows = '...'", 3, "off the map of 2x2"),
        ("[map]\nsize = 2\nlegend.ab = 'wall'", 3, "has 2 characters"),
        ("[map]\nsize = 2\nlegend.' ' = 'wall'", 3, "cannot be in the legend"),
        ("[map]\nsize = 2\nlegend.T = { blocks = [] }", 3, "missing key `walk`"),
        ("[map]\nsize = 2\nplaces.a = { area = [1, 1, 2, 1] }", 3, "reaches off the map"),
        ("[map]\nsize = [2, 2", 2, "unclosed array"),
    ];
    assert_all_refused("m.toml", &cases);
}

#[test]
fn wiring_onto_cells_where_nobody_can_stand() {
    let cases = [
        ("ramps = [{ from = [0, 0], to = [1, 0, 3] }]", "[1, 0, 3] is not walkable: it is void"),
        ("ramps = [{ from = [2, 0], to = [1, 0, 2] }]", "[2, 0, 1] is not walkable: it is wall"),
        ("ramps = [{ from = [1, 0], to = [1, 0, 2] }]", "a ramp joins neighbours"),
        ("ramps = [{ from = [0, 0], to = [1, 0] }]", "on different layers"),
        ("portals = [{ from = [0, 0], to = [9, 0] }]", "off the map"),
        ("portals = [{ from = [0, 0, 0], to = [1, 0] }]", "no layer 0"),
        ("portals = [{ from = [0, 0], to = [0, 0] }]", "both ends"),
        ("links = [{ at = [1, 0], west = 2 }]", "[0, 0, 2] is not walkable: it is void"),
        ("links = [{ at = [0, 0], north = 1 }]", "leads off the map"),
        ("links = [{ at = [0, 0] }]", "names no link"),
    ];
    for (wiring, words) in cases {
        let text = format!("[map]\nlayers = [{{ rows = '..#' }}, {{ rows = ' .' }}]\n{wiring}");
        assert_all_refused("m.toml", &[(&text, 3, words)]);
    }
}

#[test]
fn rows_name_the_character_and_its_cell() {
    let inline = [
        ("[[map.layers]]\nrows = '''\n..\n.X\n'''", 4, "unknown character `X` at x = 1, y = 1"),
        ("[[map.layers]]\nrows = '''\n..\n\t.\n'''", 4, "a tab at x = 0, y = 1"),
        ("[[map.layers]]\nrows = \"..\\n.\\t.\"", 2, "a tab at x = 1, y = 1"),
    ];
    assert_all_refused("m.toml", &inline);
    assert_all_refused("m.txt", &[("..\n..\n.\u{a0}.", 3, "(U+00A0) at x = 1, y = 2")]);
}

#[test]
fn a_moving_ai_header_that_disagrees_with_its_rows() {
    let cases = [
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..\n", 2, "`height 3`, but there are 2 rows"),
        ("type octile\nheight 1\nwidth 2\nmap\n..\n..\n", 6, "`height 1`, but there are more"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n.\n", 6, "`width 2`, but this row has 1"),
        ("type octile\nheight 1\nwidth 2\nmap\n....\n", 5, "`width 2`, but this row has 4"),
        ("type octile\nheight 1\nwidth 2\nmap\n.#\n", 5, "unknown character `#`"),
        ("type octile\nheight two\nwidth 2\nmap\n..\n", 2, "not a whole number"),
        ("type octile\nheight 1\nmap\n..\n", 3, "lacks its `width`"),
        ("..\n..\n", 1, "not a line of a Moving AI header"),
    ];
    assert_all_refused("m.map", &cases);
}

#[test]
fn a_fault_in_a_named_file_is_placed_in_that_file() {
    let folder = Folder::new();
    folder.write("floor.txt", "..\n.?\n");
    let error = assert_refused(folder.load("m.toml", "[[map.layers]]\nfile = 'floor.txt'"), "`?`");
    assert!(error.file().unwrap().ends_with("floor.txt"));
    assert_eq!(error.line(), Some(2));
    let misspelt = folder.load("m.toml", "[[map.layers]]\nfile = 'Flor.txt'");
    assert_refused(misspelt, "did you mean `floor.txt`?");
}

#[test]
fn a_file_s_control_characters_do_not_reach_the_terminal() {
    let error = assert_refused(load("m.txt", ".\u{1b}[2J"), "U+001B");
    assert!(!error.to_string().contains('\u{1b}'));
}

#[test]
fn the_commands_exit_with_2_and_print_no_result() {
    let folder = Folder::new();
    folder.write("m.toml", "[map]\nsize = 4\ndiagnal = true");
    for command in ["check m.toml --json", "line m.toml --from 0,0 --to 1,1"] {
        let run = folder.run(command);
        assert_eq!((run.code, run.out.as_str()), (Some(2), ""));
        assert!(run.err.contains("m.toml:3:1") && run.err.contains("`diagonal`"), "{}", run.err);
    }
}
