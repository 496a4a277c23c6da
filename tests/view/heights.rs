//! The shaded view under `ray`, as the ground rises.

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
