//! Counts of the pending entities, which bound the work of an update before it is run.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::PendingEntities;
use crate::interest::Settings;
use crate::interest::settings::range_for;
use crate::interest::spatial::{Grid, REGION};
use crate::map::{Map, Pos};

pub(crate) struct Census {
    grid: Grid,
    by_region: Vec<u32>,
    /// No region holds more. It only falls in a recount.
    fullest: u32,
    by_reach: [u32; 256],
    teams: Sizes,
    parties: Sizes,
    /// How many have each prominence over the default.
    prominent: BTreeMap<u16, u32>,
    /// See [`Census::choose_window_prominence`].
    window_prominence: u16,
    beacons: u64,
    always_visible: u32,
    with_policies: u32,
    remembering: u32,
    /// No linger is longer. It only falls in a recount.
    longest_linger: u32,
    /// Since the last update: the changes that may take a watcher's set to another holder.
    transfers: u64,
    /// Those of them that may take it among strangers.
    jumps: u64,
}

/// How many members each team or party has.
#[derive(Default)]
struct Sizes {
    by_name: FxHashMap<u32, u32>,
    /// None is larger. It only falls in a recount.
    largest: u32,
}

impl Sizes {
    fn count(&mut self, name: Option<u32>, change: i32) {
        let Some(name) = name else { return };
        let size = self.by_name.entry(name).or_default();
        *size = size.wrapping_add_signed(change);
        self.largest = self.largest.max(*size);
        if *size == 0 {
            self.by_name.remove(&name);
        }
    }

    fn recount(&mut self) {
        self.largest = self.by_name.values().copied().max().unwrap_or(0);
    }

    /// The other members.
    fn mates(&self, name: Option<u32>) -> u64 {
        name.map_or(0, |name| u64::from(self.by_name[&name]) - 1)
    }
}

/// Each beacon has a view of its own worked out in every update.
const MOST_BEACONS: usize = 2048;

/// A watcher's candidates are about this far beyond its reach, at most.
fn tile_margin(reach: usize) -> usize {
    (reach.next_power_of_two() / 2).max(2 * REGION)
}

/// What an update can come to at most.
pub(crate) struct Load {
    /// Leaves out those that linger.
    pub(crate) pairs: u64,
    /// The pairs that are near enough to be looked at.
    pub(crate) near_pairs: u64,
    /// The pairs of a watcher and a candidate of its group or team.
    pub(crate) slot_pairs: u64,
    /// The pairs that team members see directly, which are kept as lists too.
    pub(crate) team_pairs: u64,
    /// The watchers in one group or team.
    pub(crate) most_rows: u64,
    pub(crate) longest_linger: u32,
    pub(crate) transfers: u64,
    pub(crate) jumps: u64,
}

impl Census {
    pub(crate) fn new(map: &Map) -> Self {
        let grid = Grid::over(map);
        Self {
            grid,
            by_region: vec![0; grid.len()],
            fullest: 0,
            by_reach: [0; 256],
            teams: Sizes::default(),
            parties: Sizes::default(),
            prominent: BTreeMap::new(),
            window_prominence: Settings::OFF.prominence,
            beacons: 0,
            always_visible: 0,
            with_policies: 0,
            remembering: 0,
            longest_linger: 0,
            transfers: 0,
            jumps: 0,
        }
    }

    #[inline]
    pub(crate) fn arrive(&mut self, at: Pos) {
        let count = &mut self.by_region[self.grid.region_of(at)];
        *count += 1;
        self.fullest = self.fullest.max(*count);
    }

    #[inline]
    pub(crate) fn depart(&mut self, at: Pos) {
        self.by_region[self.grid.region_of(at)] -= 1;
    }

    /// Whether a move changes any count.
    #[inline]
    pub(crate) fn notices(from: Pos, to: Pos) -> bool {
        usize::from((from.x ^ to.x) | (from.y ^ to.y)) >= REGION
    }

    #[inline]
    pub(crate) fn travel(&mut self, from: Pos, to: Pos) {
        if Self::notices(from, to) {
            self.depart(from);
            self.arrive(to);
            self.transfers += 1;
            self.jumps +=
                u64::from(from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) > REGION as u16);
        }
    }

    pub(crate) fn change_settings(&mut self, old: &Settings, new: &Settings) {
        self.count(old, -1);
        self.count(new, 1);
        self.transfers += 1;
        self.jumps += 1;
    }

    /// An update has taken up the changes.
    pub(crate) fn commit(&mut self) {
        (self.transfers, self.jumps) = (0, 0);
    }

    /// Counts one entity more or fewer with `settings`.
    pub(crate) fn count(&mut self, settings: &Settings, change: i32) {
        let add = |count: &mut u32, holds: bool| {
            *count = count.wrapping_add_signed(change * i32::from(holds));
        };
        add(&mut self.by_reach[usize::from(settings.reach())], true);
        add(&mut self.always_visible, settings.always_visible);
        add(&mut self.with_policies, *settings != Settings::new(settings.range));
        add(&mut self.remembering, settings.keep_range > 0 || settings.linger > 0);
        self.longest_linger = self.longest_linger.max(settings.linger);
        self.teams.count(settings.team, change);
        self.parties.count(settings.party, change);
        if settings.prominence > Settings::OFF.prominence {
            add(self.prominent.entry(settings.prominence).or_default(), true);
        }
    }

    /// The prominence that groups' windows must be wide enough for. The few who have more are
    /// beacons. A change regroups everyone, so the last choice stands while it is not far off.
    pub(crate) fn choose_window_prominence(&mut self, living: usize) -> u16 {
        self.prominent.retain(|_, count| *count > 0);
        let leaving_at_most = |beacons: usize| {
            let mut above = 0;
            let too_many = |(_, count): &(&u16, &u32)| {
                above += **count as usize;
                above > beacons
            };
            self.prominent.iter().rev().find(too_many).map_or(Settings::OFF.prominence, |it| *it.0)
        };
        let beacons = (2 + living / 32).min(MOST_BEACONS);
        if !(leaving_at_most(2 * beacons)..=leaving_at_most(beacons / 2))
            .contains(&self.window_prominence)
        {
            self.window_prominence = leaving_at_most(beacons);
        }
        self.beacons =
            self.prominent.range(self.window_prominence + 1..).map(|it| u64::from(*it.1)).sum();
        self.window_prominence
    }

    /// Whether everyone sees exactly those who see them.
    pub(crate) fn is_symmetric(&self, living: usize) -> bool {
        self.with_policies == 0 && self.by_reach[1..].contains(&(living as u32))
    }

    /// Whether any set depends on earlier updates.
    pub(crate) fn has_memory(&self) -> bool {
        self.remembering > 0
    }

    /// A bound that takes no time, as if every region were the fullest.
    pub(crate) fn rough_load(&self, living: usize) -> Load {
        let (team, watchers) =
            (u64::from(self.teams.largest), living as u64 - u64::from(self.by_reach[0]));
        let widest = usize::from(range_for(self.widest_reach(), self.window_prominence));
        let near = |margin: usize| {
            u64::from(self.fullest) * (2 * margin.div_ceil(REGION) as u64 + 1).pow(2)
        };
        let all = |direct: u64| {
            let each = direct.saturating_mul(team.max(1))
                + team
                + self.anywhere()
                + u64::from(self.parties.largest);
            watchers * each.min(living.saturating_sub(1) as u64)
        };
        let window =
            near(if widest <= 64 { widest + REGION } else { widest + tile_margin(widest) });
        let team_pairs = if team > 0 { watchers * near(widest) } else { 0 };
        Load { pairs: all(near(widest)), slot_pairs: all(window), team_pairs, ..self.empty_load() }
    }

    pub(crate) fn widest_reach(&self) -> u8 {
        self.by_reach.iter().rposition(|&count| count > 0).unwrap_or(0) as u8
    }

    /// Those who may be in any set, wherever they stand.
    fn anywhere(&self) -> u64 {
        u64::from(self.always_visible) + self.beacons
    }

    fn empty_load(&self) -> Load {
        let Self { longest_linger, transfers, jumps, .. } = *self;
        let widest = usize::from(range_for(self.widest_reach(), self.window_prominence));
        let regions = (tile_margin(widest) / REGION).max(4).pow(2) as u64;
        let most_rows = (u64::from(self.fullest) * regions).max(self.teams.largest.into());
        let [pairs, near_pairs, slot_pairs, team_pairs] = [0; 4];
        Load {
            pairs,
            near_pairs,
            slot_pairs,
            team_pairs,
            most_rows,
            longest_linger,
            transfers,
            jumps,
        }
    }

    /// A closer bound, from the regions round each watcher, and the pairs that teams and parties
    /// make certain. Both leave out pins.
    pub(crate) fn recount(&mut self, pending: &PendingEntities) -> (Load, u64) {
        self.fullest = self.by_region.iter().copied().max().unwrap_or(0);
        self.teams.recount();
        self.parties.recount();
        self.longest_linger = pending.all_living().map(|(_, it)| it.linger).max().unwrap_or(0);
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
        let within = |at: Pos, margin: usize| {
            let area = self.grid.around(at, margin);
            let (across, down) = (area.columns(), area.rows());
            let sum = |x: u16, y: u16| u64::from(sums[usize::from(y) * stride + usize::from(x)]);
            sum(across.end, down.end) + sum(across.start, down.start)
                - sum(across.end, down.start)
                - sum(across.start, down.end)
        };
        let watchers = pending.all_living().filter(|(_, settings)| settings.range > 0);
        let reach =
            |settings: &Settings| usize::from(range_for(settings.reach(), self.window_prominence));
        let mut near_team = FxHashMap::<u32, u64>::default();
        for (at, settings) in watchers.clone() {
            if let Some(team) = settings.team {
                let near = within(at, reach(settings));
                *near_team.entry(team).or_insert(self.teams.mates(Some(team))) += near;
            }
        }
        let (mut load, mut certain, others) =
            (self.empty_load(), 0, pending.len().saturating_sub(1) as u64);
        for (at, settings) in watchers {
            let (reach, cap) = (reach(settings), settings.cap.map_or(u64::MAX, u64::from));
            let near = within(at, reach);
            let party = self.parties.mates(settings.party);
            let always = self.anywhere() + party;
            let by_team = settings.team.map(|team| near_team[&team].min(others));
            load.pairs += (by_team.unwrap_or(near).min(cap) + always).min(others);
            load.near_pairs += near;
            load.team_pairs += by_team.map_or(0, |_| near);
            let in_own_row = by_team.filter(|_| settings.needs_own_row(0) || self.jumps > 0);
            load.slot_pairs +=
                within(at, reach + tile_margin(reach)) + in_own_row.unwrap_or(0) + always;
            certain += self.teams.mates(settings.team).min(cap).max(party);
        }
        (load, certain)
    }
}
