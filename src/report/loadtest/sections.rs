//! What a result says to people.

use super::answer::measured;
use super::capacity;
use crate::loadtest::traffic::{Audience, Flow, MessageSizes, Traffic};
use crate::loadtest::units::Unit::{self, Bytes, BytesPerSecond, Count, Milliseconds, Share};
use crate::loadtest::units::{count, counted};
use crate::loadtest::{BaselineCheck, Measurement, Spread, Trend};
use crate::report::table::Table;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Time,
    Sets,
    Traffic,
    HotSpots,
    Capacity,
    Baseline,
    Thresholds,
}

impl Topic {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Time => "Tick time",
            Self::Sets => "Interest sets",
            Self::Traffic => "Traffic",
            Self::HotSpots => "Hot spots",
            Self::Capacity => "Capacity",
            Self::Baseline => "Against the baseline",
            Self::Thresholds => "Thresholds",
        }
    }
}

pub(super) struct Section {
    pub topic: Topic,
    pub tables: Vec<Table>,
}

/// The verdicts come first.
pub(super) fn all(result: &Measurement) -> Vec<Section> {
    let (counted, search) = (result.traffic.as_ref(), result.capacity_search.as_ref());
    let sections = [
        (Topic::Capacity, search.map(|it| capacity::tables(it, result.pace.budget_ms))),
        (Topic::Thresholds, (!result.thresholds.is_empty()).then(|| thresholds(result))),
        (Topic::Baseline, result.baseline.as_ref().map(baseline)),
        (Topic::Time, Some(time(result))),
        (Topic::Sets, Some(sets(result))),
        (Topic::Traffic, counted.map(traffic)),
        (Topic::HotSpots, counted.filter(|it| !it.hot_spots.is_empty()).map(hot_spots)),
    ];
    sections.into_iter().filter_map(|(topic, it)| Some(Section { topic, tables: it? })).collect()
}

fn spreads<'a>(title: &str, rows: impl IntoIterator<Item = (&'a str, Spread, Unit)>) -> Table {
    let mut table = Table::new(1, &[title, "mean", "p50", "p95", "p99", "max"]);
    for (label, Spread { mean, p50, p95, p99, max }, unit) in rows {
        table.add(label, [mean, p50, p95, p99, max].map(|value| unit.show(value)));
    }
    table
}

fn time(result: &Measurement) -> Vec<Table> {
    let (pace, show) = (&result.pace, |time| Milliseconds.show(time));
    let phases = pace.phase_ms.iter().map(|(name, spread)| (&**name, *spread, Milliseconds));
    let whole = ("whole tick", pace.tick_ms, Milliseconds);
    let (worst, behind) = (&pace.worst_tick, pace.behind);
    let run =
        if result.workload.runs > 1 { format!(" of run {}", worst.run) } else { String::new() };
    let delay = behind.tick.map_or("never".into(), |tick| {
        let end = match behind.end_ms {
            0.0 => "caught up".into(),
            delay => format!("still {} at the end", show(delay)),
        };
        let late = counted(behind.late_ticks, "tick");
        format!("{} after tick {tick}; late for {late} in a row; {end}", show(behind.max_ms))
    });
    let slow = format!(
        "{} of {} ({}) took more than {}",
        count(pace.over_budget.ticks),
        counted(pace.samples_ms.len() as u64, "tick"),
        Share.show(pace.over_budget.share),
        show(pace.budget_ms)
    );
    let memory = result.peak_memory_bytes.map(|bytes| Bytes.show(bytes as f64));
    let mut facts = Table::facts([
        ("first tick", show(pace.first_tick_ms)),
        (
            "worst tick",
            format!(
                "{} on tick {}{run}, most of all in {}",
                show(worst.ms),
                worst.tick,
                worst.phase
            ),
        ),
        ("over budget", slow),
        ("behind schedule", delay),
        ("peak memory", memory.unwrap_or("not known on this system".into())),
    ]);
    if pace.each_run.len() > 1 {
        let times: Vec<_> = pace.each_run.iter().map(|run| show(run.tick_ms.p99)).collect();
        facts.add("p99 of each run", [times.join(", ")]);
    }
    vec![spreads("phase", phases.chain([whole])), facts]
}

fn sets(result: &Measurement) -> Vec<Table> {
    let sets = result.per_tick;
    let [pairs, enters, leaves] = [sets.pairs, sets.enters, sets.leaves].map(|it| Count.show(it));
    let mut facts =
        Table::facts([("each tick", format!("{pairs} pairs, {enters} enters, {leaves} leaves"))]);
    if sets.pairs > 0.0 {
        facts.add(
            "churn",
            [format!("{} of a set is new each tick", Share.show(sets.enters / sets.pairs))],
        );
    }
    let sizes = result.set_size.map(|sizes| spreads("each watcher", [("set size", sizes, Count)]));
    sizes.into_iter().chain([facts]).collect()
}

fn traffic(traffic: &Traffic) -> Vec<Table> {
    let Traffic { all, model, .. } = traffic;
    let Flow { worst_client, total, others, .. } = all.sight;
    let rates = spreads(
        "with line of sight",
        [
            ("to a client", all.sight.client_bytes_per_s, BytesPerSecond),
            ("  messages/s", all.sight.client_messages_per_s, Count),
            ("from the server", all.sight.server_bytes_per_s, BytesPerSecond),
            ("  messages/s", all.sight.server_messages_per_s, Count),
        ],
    );
    let lag = all.lag.map(|lag| {
        let rows = [("staleness", lag.staleness_ms), ("enter delay", lag.enter_delay_ms)];
        let rows = rows.into_iter().filter_map(|(label, it)| Some((label, it?, Milliseconds)));
        let within = traffic.bytes_per_tick.map(|bytes| format!("within {bytes} B a tick"));
        spreads(&within.unwrap_or("between sends".into()), rows)
    });
    let header = ["group (clients)", "client p50", "p99", "max", "server mean", "sight saves"];
    let mut modes = Table::new(1, &header);
    let groups = traffic.groups.iter().map(|(name, audience)| (&**name, audience));
    for (name, audience) in groups.chain((traffic.groups.len() > 1).then_some(("all", all))) {
        compare_modes(&mut modes, name, audience);
    }
    let sent = [
        (total.enters, "enter"),
        (total.updates, "update"),
        (total.leaves, "leave"),
        (others.own_states, "own state"),
        (others.shots, "shot"),
        (others.broadcasts, "broadcast"),
    ];
    let sent = sent.into_iter().filter(|&(count, _)| count > 0).chain([(total.packets, "packet")]);
    let sent = Vec::from_iter(sent.map(|(count, noun)| counted(count, noun))).join(", ");
    let busiest = format!("id {}, in the second from tick {}", worst_client.id, worst_client.tick);
    let mut facts = Table::facts([
        ("sent in all", format!("{}: {sent}", Bytes.show(total.bytes as f64))),
        ("busiest client", busiest),
        ("message sizes", sizes(traffic.message_bytes, None)),
    ]);
    for (group, &own) in &model.group_bytes {
        facts.add(&format!("  of {group}"), [sizes(own, Some(traffic.message_bytes))]);
    }
    [Some(rates), lag, Some(modes), Some(facts)].into_iter().flatten().collect()
}

/// Those that differ from the `usual` ones, or else all that are counted.
fn sizes(own: MessageSizes, usual: Option<MessageSizes>) -> String {
    let usual = usual.unwrap_or_default().named();
    let differing = own.named().into_iter().zip(usual).filter(|(own, usual)| own != usual);
    let sizes = Vec::from_iter(differing.map(|((kind, bytes), _)| format!("{kind} {bytes} B")));
    if sizes.is_empty() { "-".into() } else { sizes.join(", ") }
}

fn compare_modes(table: &mut Table, name: &str, audience: &Audience) {
    let group = format!("{name} ({})", count(audience.clients));
    let modes = [
        (&*group, Some(&audience.sight), None),
        ("  radius only", audience.radius_only.as_ref(), audience.saving_vs_radius),
        ("  send to all", Some(&audience.send_to_all), audience.saving_vs_all),
    ];
    for (mode, flow, saving) in modes {
        let Some(Flow { client_bytes_per_s: client, server_bytes_per_s: server, .. }) = flow else {
            continue;
        };
        let rates =
            [client.p50, client.p99, client.max, server.mean].map(|it| BytesPerSecond.show(it));
        let saving = saving.map_or(String::new(), |share| Share.show(share));
        table.add(mode, rates.into_iter().chain([saving]));
    }
}

fn hot_spots(traffic: &Traffic) -> Vec<Table> {
    let mut table =
        Table::new(3, &["#", "area [x, y, width, height]", "place", "layer", "traffic", "share"]);
    for (rank, spot) in (1u8..).zip(&traffic.hot_spots) {
        let (area, place) = (format!("{:?}", spot.area), spot.place.clone().unwrap_or_default());
        let (rate, share) = (BytesPerSecond.show(spot.bytes_per_s), Share.show(spot.share));
        table.add(&rank.to_string(), [area, place, spot.layer.to_string(), rate, share]);
    }
    vec![table]
}

fn baseline(comparison: &BaselineCheck) -> Vec<Table> {
    let mut table = Table::new(2, &["verdict", "metric", "before", "now", "change", "noise"]);
    for it in &comparison.changes {
        let verdict = match it.verdict {
            _ if it.regressed => "REGRESSED",
            Trend::Same => "same",
            Trend::Noise => "noise",
            Trend::Better => "better",
            Trend::Worse => "worse",
        };
        let change = it.change.map_or("from 0".into(), |change| format!("{:+.1}%", 100.0 * change));
        let noise =
            if it.noise > 0.0 { format!("±{:.1}%", 100.0 * it.noise) } else { "none".into() };
        table.add(
            verdict,
            [it.metric.into(), it.unit.show(it.before), it.unit.show(it.now), change, noise],
        );
    }
    let tolerance = format!("{} beyond the noise", Share.show(comparison.tolerance));
    let mut facts = Table::facts([("baseline", comparison.file.clone()), ("tolerance", tolerance)]);
    if !comparison.differs_in.is_empty() {
        facts.add("not the same", [comparison.differs_in.join(", ")]);
    }
    vec![table, facts]
}

fn thresholds(result: &Measurement) -> Vec<Table> {
    let mut table = Table::new(2, &["verdict", "threshold", "measured"]);
    for it in &result.thresholds {
        table.add(if it.passed { "ok" } else { "FAILED" }, [it.threshold.clone(), measured(it)]);
    }
    vec![table]
}
