//! What a run or a replay came to.

use indicatif::{HumanBytes, HumanCount};
use serde_json::{Value, json};

use super::comparisons::difference_json;
use super::forms::{Report, lost};
use crate::commands::{LastTick, ReplayResult, RunResult, Summary};

impl Report for RunResult {
    fn text(&self) -> String {
        let &Self { passed, failed, ticks_run, time, .. } = self;
        let mut lines = Vec::new();
        if passed + failed > 0 {
            lines.push(("expectations", format!("{passed} passed, {failed} failed")));
        }
        if ticks_run > 0 {
            let each = time.div_f64(ticks_run as f64);
            let share = 100.0 * self.visibility_time.div_duration_f64(time);
            lines.push(("time", format!("{each:.1?} a tick, {share:.0}% of it on visibility")));
        }
        if let Some((path, bytes)) = &self.recording {
            lines.push(("recording", format!("{}, {}", path.display(), HumanBytes(*bytes))));
        }
        summary_text(&self.summary, &lines)
    }

    fn json(&self) -> Value {
        summary_json(&self.summary)
    }
}

impl Report for ReplayResult {
    fn text(&self) -> String {
        let verdict = match (&self.difference, &self.losses[..]) {
            _ if !self.was_compared => return summary_text(&self.summary, &[]),
            (Some(difference), _) => format!("no: tick {} differs", difference.tick()),
            (None, []) => "yes: a new run gives the same ticks".into(),
            (None, _) => "in part: a new run gives the same ticks as are left".into(),
        };
        summary_text(&self.summary, &[("verified", verdict)])
    }

    fn json(&self) -> Value {
        let mut json = summary_json(&self.summary);
        if self.was_compared {
            json["verified"] = json!(self.difference.is_none() && self.losses.is_empty());
            json["difference"] = self.difference.as_ref().map(Some).map(difference_json).into();
        }
        if !self.losses.is_empty() {
            json["lost"] = lost(&self.losses);
        }
        json
    }
}

/// Holds nothing that depends on the clock, so equal runs give equal bytes.
fn summary_json(summary: &Summary) -> Value {
    let totals = summary.last.map(|last| last.totals).unwrap_or_default();
    json!({
        "ticks": summary.last_tick(),
        "entities": summary.last.map_or(0, |last| last.entities),
        "pairs": totals.pairs(),
        "enters": totals.enters(),
        "leaves": totals.leaves(),
        "shots": totals.shots(),
        "hits": totals.hits(),
        "broadcasts": totals.broadcasts(),
        "deliveries": totals.deliveries(),
        "failures": totals.failures(),
        "hash": summary.last.map(|last| format!("{:016x}", last.hash)),
    })
}

/// `extra` are labelled lines to come before the hash.
fn summary_text(summary: &Summary, extra: &[(&str, String)]) -> String {
    let Some(LastTick { tick, hash, entities, totals }) = summary.last else {
        return format!("{}: no ticks", summary.title);
    };
    let ticks = match summary.first_tick {
        None => format!("no ticks after tick {tick}"),
        Some(first) if first == tick => format!("tick {tick}"),
        Some(first) => format!("ticks {first} to {tick}"),
    };
    let mut lines = format!("{}: {ticks}", summary.title);
    let mut line = |label: &str, text: &str| lines += &format!("\n  {label:<13} {text}");
    line("entities", &format!("{} at the end", HumanCount(entities as u64)));
    if summary.entity_ticks > 0 {
        let largest = summary.largest_set.map(|size| HumanCount(size as u64));
        let largest = largest.map(|size| format!(", and {size} in the largest at the end"));
        let size = mean(summary.sums.pairs(), summary.entity_ticks);
        line("set size", &format!("{size} on average{}", largest.unwrap_or_default()));
    }
    let (ticks, steady) = summary.steady;
    for (label, total, sum) in
        [("enters", totals.enters(), steady.enters()), ("leaves", totals.leaves(), steady.leaves())]
    {
        let rate = (ticks > 0).then(|| format!(", {} a tick", mean(sum, ticks)));
        line(label, &format!("{} in all{}", HumanCount(total), rate.unwrap_or_default()));
    }
    if totals.shots() > 0 {
        let (shots, hits) = (HumanCount(totals.shots()), HumanCount(totals.hits()));
        line("shots", &format!("{shots} fired, {hits} hit"));
    }
    if totals.broadcasts() > 0 {
        let (sent, heard) = (HumanCount(totals.broadcasts()), HumanCount(totals.deliveries()));
        line("broadcasts", &format!("{sent} sent, {heard} delivered"));
    }
    extra.iter().for_each(|(label, text)| line(label, text));
    line("hash", &format!("{hash:016x}"));
    lines
}

fn mean(sum: u64, count: u64) -> String {
    let mean = sum as f64 / count as f64;
    if mean < 100.0 { format!("{mean:.1}") } else { HumanCount(mean.round() as u64).to_string() }
}
