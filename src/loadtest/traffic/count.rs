//! The counted run.

use anyhow::ensure;

use super::budget::{ByteBudget, Sender};
use super::figures::{ByMode, MessageSizes, RADIUS_ONLY, Traffic};
use super::ledger::Ledgers;
use super::messages::MessageCounter;
use crate::loadtest::stats::Spread;
use crate::loadtest::timed::OnTick;
use crate::scenario::Scenario;
use crate::sim::Simulation;

pub(crate) struct CountedRun {
    pub set_size: Option<Spread>,
    pub traffic: Option<Traffic>,
    /// To all clients on each tick. Empty for a mode that was left out.
    pub bytes: ByMode<Vec<u64>>,
    pub hash: Option<u64>,
    pub warnings: Vec<String>,
}

pub(crate) fn count(
    scenario: &Scenario,
    warmup: u64,
    sizes: MessageSizes,
    budget: Option<ByteBudget>,
    progress: OnTick<'_>,
) -> anyhow::Result<CountedRun> {
    let mut simulation = Simulation::new(scenario)?;
    let mut counter = MessageCounter::new(scenario);
    let mut ledgers = Ledgers::new(scenario, warmup, sizes);
    let mut sender = budget.map(|budget| Sender::new(scenario, budget));
    let mut bytes: ByMode<Vec<u64>> = Default::default();
    for tick in 0..=scenario.ticks() {
        progress("counting traffic", tick);
        simulation.step()?;
        sender.iter_mut().try_for_each(|it| it.send(&simulation, tick, tick >= warmup))?;
        let sums = ledgers.enter(tick, &counter.take(&simulation, sender.as_ref())?);
        bytes.iter_mut().zip(sums).for_each(|(series, sum)| series.push(sum));
    }
    let mut warnings = Vec::new();
    if let Some(limit) = counter.passed_limit() {
        bytes[RADIUS_ONLY].clear();
        warnings.push(format!(
            "radius-only interest is left out, as it would have more than {limit} pairs in one \
             tick; to allow more, set `pairs` under [limits] in the scenario"
        ));
    }
    let waits = sender.map_or(Vec::new(), |sender| sender.close(scenario.ticks()));
    let (set_size, traffic) = ledgers.close(scenario, counter.passed_limit().is_none(), &waits);
    let bytes_per_tick = budget.map(|budget| budget.bytes);
    let traffic = traffic.map(|traffic| Traffic { bytes_per_tick, ..traffic });
    if let Some(Traffic { all, .. }) = &traffic {
        let most = all.sight.total.bytes.max(all.send_to_all.total.bytes);
        ensure!(most < u64::MAX, "the traffic passes 2^64 bytes; are the message sizes right?");
    } else {
        let client = "a client has a range above 0, in a group without `client = false`";
        warnings.push(format!("there is no traffic to count: {client}"));
    }
    Ok(CountedRun { set_size, traffic, bytes, hash: simulation.hash(), warnings })
}
