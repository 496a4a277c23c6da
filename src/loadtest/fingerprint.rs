//! What tells one scenario from another in a saved result.

use crate::Pos;
use crate::import::{exits, special_cells, uses_heights};
use crate::map::CHUNK;
use crate::scenario::Scenario;

/// Tells scenarios apart by their text and by the map, wherever that came from. It is saved, so
/// it is the same on every machine.
pub(super) fn fingerprint(scenario: &Scenario) -> String {
    let (map, mut hasher) = (scenario.map(), crc32fast::Hasher::new());
    let mut add = |words: &mut dyn Iterator<Item = u16>| {
        hasher.update(&words.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    };
    let words = |at: Pos| [at.x, at.y, at.layer.into()];
    add(&mut [map.width(), map.height(), map.diagonal().into()].into_iter());
    for (at, block) in map.blocks() {
        add(&mut words(at).into_iter().chain(block.cells().iter().map(|cell| cell.to_bits())));
    }
    for at in special_cells(map) {
        add(&mut [at].into_iter().chain(exits(map, at)).flat_map(words));
    }
    for (channel, _) in map.channels() {
        add(&mut map.cross_layer(channel).to_string().encode_utf16());
    }
    // Only where they are read, so that other maps keep the fingerprints that were saved.
    if uses_heights(map) {
        add(&mut [map.storey(), map.eye()].into_iter());
        for (at, block) in map.blocks().filter(|(_, block)| block.has_heights()) {
            let side = 0..CHUNK as u16;
            let cells = side.clone().flat_map(|y| side.clone().map(move |x| (x, y)));
            let heights = cells.map(|(x, y)| block.heights(x, y)).flat_map(|it| {
                let given = [it.floor(), Some(it.raise()), it.depth(), it.height()];
                given.into_iter().flat_map(|value| [value.is_some().into(), value.unwrap_or(0)])
            });
            add(&mut words(at).into_iter().chain(heights));
        }
    }
    for (name, place) in scenario.places().iter() {
        add(&mut name.encode_utf16().chain(words(place.at)).chain([place.width, place.height]));
    }
    format!("{:08x}-{:08x}", scenario.fingerprint(), hasher.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_change_the_fingerprint_only_where_they_are_read() {
        let of_map = |rule: &str, keys: &str| {
            let text = format!("ticks = 0\nsight.cross_layer = '{rule}'\nmap = {{ {keys} }}");
            fingerprint(&Scenario::parse(&text, "a.toml").unwrap()).split_off(9)
        };
        let maps = ["size = 1", "size = 1, eye = 9", "layers = [{ rows = '.', floor = 1 }]"];
        let [plain, short, raised] = maps.map(|keys| of_map("ray", keys));
        assert!(plain != short && plain != raised);
        assert_eq!(
            maps.map(|keys| of_map("roofed", keys))[..2],
            [(); 2].map(|()| of_map("roofed", maps[2]))
        );
    }
}
