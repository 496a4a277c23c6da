//! The engine's reasons for the pairs that a policy decides, which `page/reasons.js` looks up.
//!
//! A reason for every pair would not fit, so the page works out those that follow from two
//! entities' own settings and the line between them. The others are counted while the ticks go by,
//! and found on a second reading, when it is known how much room is left for them.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bytes::{Bytes, Section, Size};
use super::entities::EntityTable;
use crate::interest::Reason;
use crate::record::{Entity, Frame};
use crate::replay::FrameSource;
use crate::{Pin, Settings};

/// How many looks at an entity cost as much as following one line.
const LOOKS_PER_LINE: u64 = 64;

/// The pairs of one frame that the engine must be asked about.
pub(super) struct Questions<'a> {
    entities: &'a [Entity<'a>],
    pins: Vec<(u64, u64, Pin)>,
    with_policies: FxHashMap<u64, Settings>,
    team_sizes: FxHashMap<u32, u64>,
}

impl<'a> Questions<'a> {
    /// `entities` are all of the frame's.
    pub(super) fn new(frame: &Frame<'_>, entities: &'a [Entity<'a>]) -> Self {
        let mut with_policies =
            FxHashMap::from_iter(entities.iter().map(|it| (it.id(), it.settings())));
        with_policies.retain(|_, it| *it != Settings::new(it.range()));
        let mut team_sizes = FxHashMap::default();
        for team in with_policies.values().filter_map(Settings::team) {
            *team_sizes.entry(team).or_default() += 1;
        }
        Self { entities, pins: frame.world.pins(), with_policies, team_sizes }
    }

    /// About how many lines the answers for a watcher take.
    pub(super) fn work(&self, watcher: &Entity<'_>) -> u64 {
        let own = watcher.settings();
        let mates = own.team().map_or(1, |team| self.team_sizes[&team]);
        let looks = own.cap().map_or(0, |_| self.entities.len() as u64 / LOOKS_PER_LINE);
        let lines = |target: u64| {
            let size = self.with_policies.get(&target).map_or(0, Settings::size);
            let ends = u64::from(own.lookahead() + 1) * u64::from(own.lookahead() + size + 1);
            mates * ends * ends + watcher.sizes()[0] as u64 / LOOKS_PER_LINE
        };
        looks + self.targets(watcher).into_iter().map(lines).sum::<u64>()
    }

    fn pinned(&self, watcher: u64) -> impl Iterator<Item = u64> {
        let first = self.pins.partition_point(|pin| pin.0 < watcher);
        self.pins[first..].iter().take_while(move |pin| pin.0 == watcher).map(|pin| pin.1)
    }

    /// By id, ascending.
    fn targets(&self, watcher: &Entity<'_>) -> Vec<u64> {
        let (id, own) = (watcher.id(), watcher.settings());
        let mut targets = Vec::from_iter(self.pinned(id));
        if !self.with_policies.is_empty() {
            let has_policy = |id: &u64| self.with_policies.contains_key(id);
            targets
                .extend(watcher.sees().into_iter().filter(|it| has_policy(&id) || has_policy(it)));
        }
        if own.cap().is_some() {
            let may_be_capped = |target: &&Entity<'_>| {
                let reach = u64::from(own.reach_for(&target.settings()));
                own.team().is_some()
                    || own.linger() > 0
                    || watcher.position().distance_squared(target.position()) <= reach * reach
            };
            targets.extend(self.entities.iter().filter(may_be_capped).map(Entity::id));
        }
        targets.sort_unstable();
        targets.dedup();
        targets
    }
}

/// Whether the page finds this reason by itself, for a pair without a pin.
fn is_plain(reason: &Reason) -> bool {
    use Reason::*;
    matches!(
        reason,
        InSight | Itself | NotWatching | Hidden | OtherPhase | OutOfRange(_) | Inconspicuous(_)
    ) || matches!(reason, Blocked { .. } | Covered(_) | Isolated)
}

/// Each tick's reasons for the watchers that `is_wanted`, and their wordings. `None` as soon as
/// they do not fit. `source` must derive its sets.
pub(super) fn pack_reasons(
    source: FrameSource,
    [first, last]: [u64; 2],
    table: &EntityTable,
    is_wanted: impl Fn(&Entity<'_>) -> bool + Sync,
    fits: impl Fn(Size) -> bool,
    mut progress: impl FnMut(u64),
) -> anyhow::Result<Option<[Section; 2]>> {
    let mut source = source.window(Some(first), Some(last))?.with_lead_in()?;
    let (mut ticks, mut wordings) = (Section::new(), Section::new());
    let mut numbers = IndexSet::<String, FxBuildHasher>::default();
    let slot = |id| table.stays.get_index_of(&id);
    while let Some(tick) = source.advance()? {
        let pass = source.frame().zip(source.interest());
        let Some((frame, interest)) = pass.filter(|_| tick >= first) else { continue };
        let entities = frame.entities();
        let questions = Questions::new(&frame, &entities);
        let answer = |watcher: &Entity<'_>| {
            let pinned = Vec::from_iter(questions.pinned(watcher.id()));
            let reasons = questions.targets(watcher).into_iter().filter_map(|target| {
                let (slot, reason) = (slot(target)?, interest.why(watcher.id(), target).ok()?);
                let is_kept = !is_plain(&reason) || pinned.binary_search(&target).is_ok();
                is_kept.then(|| (slot, reason.to_string()))
            });
            Some((slot(watcher.id())?, Vec::from_iter(reasons))).filter(|it| !it.1.is_empty())
        };
        let answers: Vec<_> =
            entities.par_iter().filter(|it| is_wanted(it)).filter_map(answer).collect();

        let (mut body, mut words) = (Bytes::default(), Bytes::default());
        for (watcher, reasons) in answers {
            body.count(watcher);
            body.count(reasons.len());
            for (target, wording) in reasons {
                let (number, is_new) = numbers.insert_full(wording);
                if is_new {
                    words.sized(&numbers[number]);
                }
                body.count(target);
                body.count(number);
            }
        }
        let mut record = Bytes::default();
        record.number(tick);
        record.sized(&body.0);
        ticks.append(&record.0)?;
        wordings.append(&words.0)?;
        progress(tick - first);
        if !fits(ticks.size() + wordings.size()) {
            return Ok(None);
        }
    }
    ticks.close()?;
    wordings.close()?;
    Ok(fits(ticks.size() + wordings.size()).then_some([ticks, wordings]))
}
