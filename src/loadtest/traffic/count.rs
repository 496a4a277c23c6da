//! The counted run.

use anyhow::ensure;

use super::figures::{ByMode, RADIUS_ONLY, Traffic};
use super::ledger::Ledgers;
use super::messages::MessageCounter;
use super::model::Model;
use super::roster::Roster;
use super::under_way::Stretches;
use crate::loadtest::stats::Spread;
use crate::loadtest::subject::{Subject, World};
use crate::loadtest::timed::OnTick;
use crate::scenario::UpdateWhen;

pub(crate) struct CountedRun {
    pub set_size: Option<Spread>,
    pub traffic: Option<Traffic>,
    /// To all clients on each tick. Empty for a mode that was left out.
    pub bytes: ByMode<Vec<u64>>,
    pub hash: Option<u64>,
    pub warnings: Vec<String>,
}

/// Radius-only interest is a second pass with larger sets, so it can be left out.
pub(crate) fn count(
    subject: &Subject,
    warmup: u64,
    wants_radius: bool,
    (stage, progress): (&str, OnTick<'_>),
) -> anyhow::Result<CountedRun> {
    let model = Model::new(subject)?;
    let stretches = match model.update_when {
        UpdateWhen::UnderWay => Stretches::find(subject, progress)?,
        UpdateWhen::CellChanges | UpdateWhen::Always => Stretches::default(),
    };
    let roster = Roster::new(model.update_when, stretches);
    let mut world = World::new(subject, None, true)?;
    let mut counter = MessageCounter::new((subject, &world), &model, roster, wants_radius)?;
    let mut ledgers = Ledgers::new(subject, warmup, &model);
    let mut bytes: ByMode<Vec<u64>> = Default::default();
    for tick in 0..=subject.ticks() {
        progress(stage, tick);
        world.step()?;
        let sums = ledgers.enter(tick, &counter.take(&world, tick, tick >= warmup)?);
        bytes.iter_mut().zip(sums).for_each(|(series, sum)| series.push(sum));
    }
    let (mut warnings, has_radius) = (Vec::new(), wants_radius && counter.passed_limit.is_none());
    if !has_radius {
        bytes[RADIUS_ONLY].clear();
    }
    if let Some(limit) = counter.passed_limit {
        warnings.push(format!(
            "radius-only interest is left out, as it would have more than {limit} pairs in one \
             tick; to allow more, set `pairs` under [limits] in the scenario"
        ));
    }
    let (set_size, traffic) = ledgers.close(subject, has_radius, &counter.close(subject.ticks()));
    if let Some(Traffic { all, .. }) = &traffic {
        let most = all.sight.total.bytes.max(all.send_to_all.total.bytes);
        ensure!(most < u64::MAX, "the traffic passes 2^64 bytes; are the message sizes right?");
    } else {
        let client = "a client has a range above 0, in a group without `client = false`";
        warnings.push(format!("there is no traffic to count: {client}"));
    }
    Ok(CountedRun { set_size, traffic, bytes, hash: world.hash(), warnings })
}
