//! Tiles that cannot be entered from every side, as Grid Engine and Tuxemon mark them.

use super::node::{Node, property_of};
use super::options::{ReadOptions, Subject};
use crate::input::same_name;
use crate::map::Direction;

/// Grid Engine's property that bars each side, and Tuxemon's word for it.
const SIDES: [(&str, &str, Direction); 4] = [
    ("ge_collide_up", "up", Direction::North),
    ("ge_collide_right", "right", Direction::East),
    ("ge_collide_down", "down", Direction::South),
    ("ge_collide_left", "left", Direction::West),
];
/// It lists the only sides that are open.
const OPEN_SIDES: &str = "enter_from";

pub(super) fn side_named(property: &str) -> Option<Direction> {
    SIDES.iter().find(|(name, ..)| same_name(name, property)).map(|&(.., side)| side)
}

/// The sides from which a tile cannot be entered. A setting for a property replaces its meaning.
pub(super) fn barred_sides(lineage: &[&Node], options: &ReadOptions<'_>) -> Vec<Direction> {
    let property = |name| {
        property_of(lineage, name).filter(|_| options.rule(Subject::Property, name).is_none())
    };
    let open = property(OPEN_SIDES).and_then(|field| sides_listed(&field.value));
    let is_barred = |&(name, _, side): &(&'static str, &str, Direction)| {
        property(name).is_some_and(|field| field.is_true())
            || open.as_ref().is_some_and(|open| !open.contains(&side))
    };
    SIDES.into_iter().filter(is_barred).map(|(.., side)| side).collect()
}

/// `None` unless it lists sides, and nothing else.
fn sides_listed(list: &str) -> Option<Vec<Direction>> {
    let side = |word| SIDES.iter().find(|it| same_name(it.1, word)).map(|it| it.2);
    let words = list.split([',', ' ']).filter(|word| !word.is_empty());
    words.map(side).collect::<Option<Vec<_>>>().filter(|sides| !sides.is_empty())
}
