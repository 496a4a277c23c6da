//! Choosing the cell for a spawn or a teleport.

use super::dice::Dice;
use super::flood::Flood;
use super::grounds::Grounds;
use super::population::Population;
use crate::Pos;
use crate::scenario::Site;

/// Random draws before every cell is tried in turn.
const DRAWS: usize = 64;

/// Places one entity after another on a site.
pub(super) struct Placer<'a> {
    site: Site,
    grounds: &'a Grounds,
    /// Once the site is full, the cells around it. The search goes on from one entity to the
    /// next, so that a crowd costs no more than its cells.
    overflow: Option<Flood>,
}

impl<'a> Placer<'a> {
    pub(super) fn new(site: Site, grounds: &'a Grounds) -> Self {
        Self { site, grounds, overflow: None }
    }

    /// The cell for the entity `id`, which may be the one that it holds.
    pub(super) fn place(&mut self, people: &Population, id: u64, dice: &mut Dice) -> Option<Pos> {
        let map = people.map();
        let holder = |at| people.holders.as_ref()?.cells.get(&at).copied();
        let is_free = |at| holder(at).is_none_or(|one| Some(one) == people.interest.handle(id));
        if self.overflow.is_none() {
            let centre = match self.site {
                Site::Cell(at) => at,
                Site::Random(region) => self.grounds.with(map, region, |ground| {
                    let suits = |&at: &Pos| map.cell(at).is_walkable() && is_free(at);
                    let mut draws = (0..DRAWS).map_while(|_| ground.draw(map, |n| dice.below(n)));
                    (draws.find(suits))
                        .or_else(|| ground.cells(map, dice.below(u64::MAX)).find(suits))
                        .or_else(|| ground.draw(map, |n| dice.below(n)))
                })?,
            };
            if is_free(centre) {
                return Some(centre);
            }
            self.overflow = Some(Flood::new(centre));
        }
        let flood = self.overflow.as_mut()?;
        std::iter::from_fn(|| flood.next(map, |_| true)).map(|cell| cell.at).find(|&at| is_free(at))
    }
}
