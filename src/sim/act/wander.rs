//! Wandering, with a loop of its own because load tests move millions of entities this way.

use rayon::prelude::*;

use crate::map::{Block, CHUNK, Plane};
use crate::sim::dice::Dice;
use crate::sim::entity::{Body, Pace, STEP_COST, Wanders};
use crate::simd::prefetch_item;
use crate::{Direction, Interest, InterestError, Map, Pos};

const ENTITIES_A_TASK: usize = 4096;
/// The cells of this many are fetched together, since a large map is not in the processor's cache.
const AT_ONCE: usize = 32;

/// For each set of open links, how many there are and each one's offset.
const CHOICES: [(u8, [(i16, i16); 4]); 16] = {
    let mut choices = [(0, [(0, 0); 4]); 16];
    let mut index = 0;
    while index < 16 * 4 {
        let (exits, direction) = (index / 4, index % 4);
        if exits >> direction & 1 != 0 {
            let (count, offsets) = &mut choices[exits];
            offsets[*count as usize] = Direction::ALL[direction].offset();
            *count += 1;
        }
        index += 1;
    }
    choices
};

/// A random one of the open links, in the order north, east, south, west, and then the portals.
#[cold]
fn any_step(map: &Map, from: Pos, dice: &mut Dice) -> Option<Pos> {
    let links = Direction::ALL.map(|direction| map.step(from, direction));
    let portals: Vec<Pos> = map.portals(from).collect();
    let mut ends = links.iter().flatten().chain(&portals).copied();
    let chosen = dice.below(ends.clone().count() as u64);
    ends.nth(chosen as usize)
}

/// As `Map::plain_exits`, for the cells whose neighbours lie in another block.
#[cold]
fn exits_at_chunk_edge(map: &Map, from: Pos) -> Option<u8> {
    // The bit plane is in the cache already, and the cells are not.
    let is_walkable = |at: Pos| {
        let row = |block: &Block| block.rows(Plane::Walkable)[usize::from(at.y) % CHUNK];
        map.block_at(at).is_some_and(|block| row(block) >> (usize::from(at.x) % CHUNK) & 1 != 0)
    };
    let exit = |way: Direction| u8::from(is_walkable(from.towards(way))) << way as u8;
    let is_plain = is_walkable(from) && !map.is_special(from);
    is_plain.then(|| Direction::ALL.into_iter().map(exit).sum())
}

/// The same as `any_step`, with no branch on most cells. It gives `from` if there is no way out.
#[inline(always)]
pub(super) fn quick_step(map: &Map, from: Pos, dice: &mut Dice) -> Pos {
    let Some(exits) = map.plain_exits(from).or_else(|| exits_at_chunk_edge(map, from)) else {
        return any_step(map, from, dice).unwrap_or(from);
    };
    let (count, offsets) = &CHOICES[usize::from(exits) % 16];
    let (dx, dy) = offsets[dice.below((*count).into()) as usize % 4];
    Pos::new(from.x.wrapping_add_signed(dx), from.y.wrapping_add_signed(dy), from.layer)
}

#[inline(always)]
fn prefetch_exits(map: &Map, from: Pos) {
    if let Some(block) = map.block_at(from) {
        let y = usize::from(from.y) % CHUNK;
        prefetch_item(block.rows(Plane::Walkable), y.saturating_sub(1));
        prefetch_item(block.rows(Plane::Walkable), y + 1);
        prefetch_item(block.rows(Plane::Special), y);
    }
}

fn move_some(map: &Map, bodies: &mut [Body], paces: &mut [Pace], dice: Dice, tick: u64) {
    for (bodies, paces) in bodies.chunks_mut(AT_ONCE).zip(paces.chunks_mut(AT_ONCE)) {
        bodies.iter().for_each(|body| prefetch_exits(map, body.at));
        for (body, pace) in bodies.iter_mut().zip(paces) {
            pace.earn(tick);
            let mut dice = dice.of(body.id);
            while pace.can_act() {
                pace.credit -= STEP_COST;
                body.at = quick_step(map, body.at, &mut dice);
            }
        }
    }
}

pub(in crate::sim) fn move_wanderers(
    world: &hecs::World,
    interest: &mut Interest,
    dice: Dice,
    tick: u64,
) -> Result<(), InterestError> {
    for table in world.archetypes().filter(|table| table.has::<Wanders>()) {
        let (Some(mut bodies), Some(mut paces)) =
            (table.get::<&mut Body>(), table.get::<&mut Pace>())
        else {
            continue;
        };
        let map = interest.map();
        (bodies.par_chunks_mut(ENTITIES_A_TASK).zip(paces.par_chunks_mut(ENTITIES_A_TASK)))
            .for_each(|(bodies, paces)| move_some(map, bodies, paces, dice, tick));
        bodies.iter().try_for_each(|body| interest.move_to(body.handle, body.at))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;
    use crate::sim::dice::Purpose;

    #[test]
    fn the_quick_step_is_the_plain_one_on_every_cell() {
        for map in [
            "generate = { kind = 'city', size = 140 }",
            "generate = { kind = 'tower', size = 20, floors = 2 }",
            "size = [128, 3]",
        ] {
            let scenario = Scenario::parse(&format!("ticks = 0\nmap.{map}"), "test.toml").unwrap();
            let map = scenario.map();
            let columns = (0..map.width()).flat_map(|x| (0..map.height()).map(move |y| (x, y)));
            let cells = columns.flat_map(|(x, y)| [1, 2].map(|layer| Pos::new(x, y, layer)));
            for (from, id) in cells.zip(0..) {
                let [mut one, mut other] = [Dice::new(1, 0, Purpose::Behavior).of(id); 2];
                let plain = any_step(map, from, &mut other).unwrap_or(from);
                assert_eq!(quick_step(map, from, &mut one), plain, "from {from}");
                assert_eq!(one.below(u64::MAX), other.below(u64::MAX), "from {from}");
            }
        }
    }
}
