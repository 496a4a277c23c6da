//! What a reader wants first: how many fit, what stops more, and what was run.

use crate::loadtest::traffic::Traffic;
use crate::loadtest::units::Unit::{BytesPerSecond, Count, Milliseconds};
use crate::loadtest::units::{count, counted};
use crate::loadtest::{Measurement, Search, ThresholdCheck};
use crate::scenario::UpdateWhen;

/// The answer in one sentence, and then those that go with it.
pub(super) fn answer(result: &Measurement) -> Vec<String> {
    let mut lines = match &result.capacity_search {
        Some(search) => capacity(search, result).into(),
        None => vec![verdict(result)],
    };
    let [tick, budget] =
        [result.pace.tick_ms.p99, result.pace.budget_ms].map(|time| Milliseconds.show(time));
    lines.push(format!("A tick takes {tick} at p99, of a budget of {budget}."));
    lines.extend(result.traffic.iter().map(|traffic| {
        let flow = &traffic.all.sight;
        let [client, server] = [flow.client_bytes_per_s.p99, flow.server_bytes_per_s.mean]
            .map(|rate| BytesPerSecond.show(rate));
        format!("A client is sent {client} at p99, and the server sends {server} on average.")
    }));
    lines.extend(result.workload.scaled_tracks.iter().map(|track| format!("{track}.")));
    if !result.passed {
        lines.push(format!("FAILED: {}.", Vec::from_iter(failures(result)).join("; ")));
    }
    lines
}

fn capacity(search: &Search, result: &Measurement) -> [String; 2] {
    let cause = match &*search.limited_by {
        Search::BY_BUDGET => {
            format!("pass the budget of {} a tick", Milliseconds.show(result.pace.budget_ms))
        }
        limit if search.required.iter().any(|it| it == limit) => format!("break {limit}"),
        limit => format!("meet a limit: {limit}"),
    };
    let (fit, more) = match search.capacity() {
        0 => ("None fit".into(), "Even one"),
        1 => ("1 fits".into(), "More"),
        most => (format!("{} fit", count(most)), "More"),
    };
    [format!("{fit} ({}).", search.scaled.join(", ")), format!("{more} would {cause}.")]
}

fn verdict(result: &Measurement) -> String {
    let mut broken = result.thresholds.iter().filter(|it| !it.passed && it.value.is_some());
    let is_one = result.peak_entities == 1;
    let (fit, do_not) = if is_one { ("fits", "does not") } else { ("fit", "do not") };
    let verdict = match broken.next() {
        _ if result.pace.tick_ms.p99 > result.pace.budget_ms => {
            format!("{do_not} fit: the ticks pass their budget.")
        }
        Some(check) => format!("{do_not} fit: {} is broken.", check.threshold),
        None if result.workload.first_recorded_tick.is_some() => format!("{fit}."),
        None => format!("{fit}. --capacity finds the most that do, and what stops more."),
    };
    format!("{} {verdict}", counted(result.peak_entities, "entity"))
}

/// What was run, under which protocol, and on what.
pub(super) fn conditions(result: &Measurement) -> Vec<String> {
    let Measurement { workload, machine, .. } = result;
    let mut run = vec![counted(result.entities, "entity")];
    if result.peak_entities > result.entities {
        run[0] += &format!(" at the end, {} at most", count(result.peak_entities));
    }
    run.push(format!(
        "ticks {} to {} at {} a second",
        workload.warmup, workload.ticks, workload.tick_rate
    ));
    run.push(match workload.first_recorded_tick {
        None => format!("seed {}", workload.seed),
        Some(0) => "from a recording".into(),
        Some(first) => format!("counted from tick {first} of a recording"),
    });
    run.extend((workload.runs > 1).then(|| counted(workload.runs as u64, "run")));
    let mut lines = vec![run.join(", ")];
    lines.extend(
        (!workload.settings.is_empty()).then(|| format!("set: {}", workload.settings.join(", "))),
    );
    lines.extend(result.traffic.iter().map(model));
    let threads = counted(machine.threads as u64, "thread");
    let build = format!("layersim {} ({})", machine.layersim, machine.build);
    lines.push(format!("{}, {threads}, SIMD {}, {build}", machine.cpu, machine.simd));
    lines
}

fn model(Traffic { model, bytes_per_tick, .. }: &Traffic) -> String {
    let when = match model.update_when {
        UpdateWhen::CellChanges => "on a change of cell",
        UpdateWhen::UnderWay => "while under way",
        UpdateWhen::Always => "always",
    };
    let limit = |name: &str, bytes: Option<u32>| {
        bytes.map_or(format!("no {name}"), |bytes| format!("{name} {bytes} B"))
    };
    let (mtu, budget) = (limit("MTU", model.mtu_bytes), limit("budget", *bytes_per_tick));
    format!("model: updates {when}, sent at {} Hz, {mtu}, {budget}", Count.show(model.send_rate))
}

/// A line for each check that failed.
pub(crate) fn failures(result: &Measurement) -> impl Iterator<Item = String> {
    let broken = result.thresholds.iter().filter(|it| !it.passed);
    let broken = broken.map(|it| format!("threshold broken: {} ({})", it.threshold, measured(it)));
    let changes = result.baseline.iter().flat_map(|it| &it.changes).filter(|it| it.regressed);
    broken.chain(changes.map(|it| {
        let [before, now] = [it.before, it.now].map(|value| it.unit.show(value));
        format!("regression: {} went from {before} to {now}", it.metric)
    }))
}

/// With every digit, if rounding would make the value look like the limit.
pub(super) fn measured(check: &ThresholdCheck) -> String {
    match check.value {
        None => "no samples".into(),
        Some(value)
            if value != check.limit && check.unit.show(value) == check.unit.show(check.limit) =>
        {
            format!("{value} {}", check.unit.symbol()).trim_end().into()
        }
        Some(value) => check.unit.show(value),
    }
}
