//! Maps with heights: the view as the ground rises, and the cut.

use crate::support::Folder;

/// On tick 1, the cell in the middle becomes `cell`. Only its heights can change.
pub fn rising(cell: char) -> String {
    format!(
        "ticks = 1\nsight.cross_layer = 'ray'\nmap.layers = [{{ rows = '.l.....' }}]\n\
         map.legend.l = {{ walk = false, blocks = ['all'], height = 10 }}\n\
         map.legend.h = {{ walk = true, raise = 20 }}\nspawn = [{{ name = 'a', at = [0, 0] }}]\n\
         event = [{{ tick = 1, terrain = {{ at = [3, 0], cell = '{cell}' }} }}]"
    )
}

#[test]
fn a_page_has_a_new_view_when_only_heights_change() {
    let folder = Folder::new();
    let [flat, hill] = ['.', 'h'].map(|cell| {
        folder.write("a.toml", rising(cell));
        folder.succeed("view a.toml -o -")
    });
    // Both have the same cells, entities and sets.
    assert!(hill.len() > flat.len());
}

#[test]
fn a_cut_takes_off_what_is_over_it_and_shows_ground_that_it_passes_through() {
    let folder = Folder::new();
    let map = "[map]\nlayers = [{ rows = '~~h~' }, { rows = '..' }]\n\
        legend.h = { walk = true, raise = 20 }";
    folder.write("a.toml", map);
    let drawn = |cut| folder.succeed(&format!("render a.toml --bare --cut {cut}"));
    assert_eq!([30, 29, 20, 19].map(drawn), ["...~\n", "##.~\n", "~~.~\n", "~~#~\n"]);
    folder.refuse("render a.toml --cut NaN", "give a number");
}

#[test]
fn a_bare_map_makes_a_page_but_has_no_ticks_to_choose() {
    let folder = Folder::new();
    folder.write("rows.txt", "..#");
    assert_eq!(folder.json("view rows.txt -o a.html")["entities"], 0);
    folder.refuse("view rows.txt -o a.html --from 2", "rows.txt is a map");
    folder.refuse("view rows.txt -o rows.txt", "would overwrite");
}

#[test]
fn the_highest_cell_is_drawn_though_it_is_on_a_lower_layer() {
    let folder = Folder::new();
    let map = "[map]\nlayers = [{ rows = 'h.' }, { rows = '~~' }]\n\
        legend.h = { walk = true, raise = 50 }";
    folder.write("a.toml", map);
    assert_eq!(folder.succeed("render a.toml --bare --layout stacked"), ".~\n");
}
