//! Choosing the cell for a spawn, a teleport or a waypoint.

use std::sync::OnceLock;

use super::dice::Dice;
use super::flood::Flood;
use super::population::Population;
use crate::scenario::{Ground, Plan, Region, RegionId, Site};
use crate::{Map, Pos};

/// Random draws before every cell is tried in turn.
const DRAWS: usize = 64;

/// The cells of each of a plan's regions, counted when they are first needed.
pub(super) struct Grounds(Vec<(Region, OnceLock<Ground>)>);

impl Grounds {
    pub(super) fn new(plan: &Plan) -> Self {
        Self(plan.regions.iter().map(|&region| (region, OnceLock::new())).collect())
    }

    pub(super) fn get(&self, map: &Map, region: RegionId) -> &Ground {
        let (region, ground) = &self.0[region as usize];
        ground.get_or_init(|| Ground::new(map, *region))
    }

    /// Call this when cells have gained or lost their footing.
    pub(super) fn forget(&mut self) {
        self.0.iter_mut().for_each(|(_, ground)| *ground = OnceLock::new());
    }
}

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
        let is_free = |at| people.crowd.as_ref().is_none_or(|crowd| crowd.is_free_for(id, at));
        if self.overflow.is_none() {
            let centre = match self.site {
                Site::Cell(at) => at,
                Site::Random(region) => {
                    let ground = self.grounds.get(map, region);
                    let suits = |&at: &Pos| map.cell(at).is_walkable() && is_free(at);
                    let mut draws = (0..DRAWS).map_while(|_| ground.draw(map, |n| dice.below(n)));
                    let drawn = draws.find(suits);
                    match drawn.or_else(|| ground.cells(map, dice.below(u64::MAX)).find(suits)) {
                        Some(at) => at,
                        None => ground.draw(map, |n| dice.below(n))?,
                    }
                }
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
