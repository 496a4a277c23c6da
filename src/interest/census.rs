//! Counts of the pending entities, which bound the pairs of an update before it is run.

use rustc_hash::FxHashMap;

use super::Settings;
use super::regions::{Grid, REGION};
use super::roster::Roster;
use crate::map::{Map, Pos};

pub(super) struct Census {
    grid: Grid,
    by_region: Vec<u32>,
    /// No region holds more. It only falls in a recount.
    fullest: u32,
    by_reach: [u32; 256],
    by_team: FxHashMap<u32, u32>,
    /// No team is larger. It only falls in a recount.
    largest_team: u32,
    always_visible: u32,
    with_policies: u32,
    remembering: u32,
}

/// What an update can come to at most.
pub(super) struct Bound {
    /// Leaves out those that linger.
    pub(super) pairs: u64,
    /// The pairs that are near enough to be looked at.
    pub(super) candidates: u64,
}

impl Census {
    pub(super) fn new(map: &Map) -> Self {
        let grid = Grid::over(map);
        Self {
            grid,
            by_region: vec![0; grid.len()],
            fullest: 0,
            by_reach: [0; 256],
            by_team: FxHashMap::default(),
            largest_team: 0,
            always_visible: 0,
            with_policies: 0,
            remembering: 0,
        }
    }

    #[inline]
    pub(super) fn arrive(&mut self, at: Pos) {
        let count = &mut self.by_region[self.grid.region_of(at)];
        *count += 1;
        self.fullest = self.fullest.max(*count);
    }

    #[inline]
    pub(super) fn depart(&mut self, at: Pos) {
        self.by_region[self.grid.region_of(at)] -= 1;
    }

    #[inline]
    pub(super) fn travel(&mut self, from: Pos, to: Pos) {
        if usize::from((from.x ^ to.x) | (from.y ^ to.y)) >= REGION {
            self.depart(from);
            self.arrive(to);
        }
    }

    /// Counts one entity more or fewer with `settings`.
    pub(super) fn count(&mut self, settings: &Settings, change: i32) {
        let add = |count: &mut u32, holds: bool| {
            *count = count.wrapping_add_signed(change * i32::from(holds));
        };
        add(&mut self.by_reach[usize::from(settings.reach())], true);
        add(&mut self.always_visible, settings.always_visible);
        add(&mut self.with_policies, *settings != Settings::new(settings.range));
        add(&mut self.remembering, settings.keep_range > 0 || settings.linger > 0);
        if let Some(team) = settings.team {
            let size = self.by_team.entry(team).or_default();
            add(size, true);
            self.largest_team = self.largest_team.max(*size);
            if *size == 0 {
                self.by_team.remove(&team);
            }
        }
    }

    /// Whether everyone sees exactly those who see them.
    pub(super) fn is_symmetric(&self, living: usize) -> bool {
        self.with_policies == 0 && self.by_reach[1..].contains(&(living as u32))
    }

    /// Whether any set depends on earlier updates.
    pub(super) fn has_memory(&self) -> bool {
        self.remembering > 0
    }

    /// A bound on the pairs that takes no time, as if every region were the fullest.
    pub(super) fn rough_bound(&self, living: usize) -> u64 {
        let team = u64::from(self.largest_team);
        let widest = self.by_reach.iter().rposition(|&count| count > 0).unwrap_or(0);
        let regions = (2 * widest.div_ceil(REGION) as u64 + 1).pow(2);
        let direct = u64::from(self.fullest) * regions;
        let each = direct * team.max(1) + team + u64::from(self.always_visible);
        (living as u64 - u64::from(self.by_reach[0])) * each.min(living.saturating_sub(1) as u64)
    }

    /// A closer bound, from the regions round each watcher.
    pub(super) fn recount(&mut self, roster: &Roster) -> Bound {
        self.fullest = self.by_region.iter().copied().max().unwrap_or(0);
        self.largest_team = self.by_team.values().copied().max().unwrap_or(0);
        let Grid { columns, rows } = self.grid;
        let stride = columns + 1;
        let mut sums = vec![0u32; stride * (rows + 1)];
        for (y, counts) in self.by_region.chunks(columns).enumerate() {
            let mut in_row = 0;
            for (x, count) in counts.iter().enumerate() {
                in_row += count;
                sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1] + in_row;
            }
        }
        let near = |at: Pos, settings: &Settings| {
            let area = self.grid.around(at, settings.reach().into());
            let sum = |x: usize, y: usize| u64::from(sums[y * stride + x]);
            sum(area.east, area.south) + sum(area.west, area.north)
                - sum(area.east, area.north)
                - sum(area.west, area.south)
        };
        let watchers = roster.all_living().filter(|(_, settings)| settings.range > 0);
        let mut near_team = FxHashMap::<u32, u64>::default();
        for (at, settings) in watchers.clone() {
            if let Some(team) = settings.team {
                *near_team.entry(team).or_insert(self.by_team[&team].into()) += near(at, settings);
            }
        }
        let mut bound = Bound { pairs: 0, candidates: 0 };
        for (at, settings) in watchers {
            let near = near(at, settings);
            let given = settings.team.map_or(near, |team| near_team[&team]);
            let capped = given.min(settings.cap.map_or(u64::MAX, u64::from));
            bound.pairs += (capped + u64::from(self.always_visible)).min(roster.len() as u64 - 1);
            bound.candidates += near;
        }
        bound
    }
}
