//! The keys of `[traffic]`, against a plain count from the trace and counts by hand.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Folder, YARD, list, number};
use crate::traffic::{Trace, busy, told_everything, trace, watches};

/// For `busy`, which has 5 ticks a second.
const PROTOCOL: &str = "traffic = { own = 7, mtu = 150, crossing = 0.6, groups = { \
    rat = { enter = 90, update = 3 }, scout = { own = 20, update = 30 } } }\n";

fn is_due(trace: &Trace, when: &str, id: u64, tick: usize) -> bool {
    let at = |tick: usize| trace.get(tick)?.get(&id).map(|it| &it.position);
    let steps = |tick| tick > 0 && at(tick - 1).zip(at(tick)).is_some_and(|(from, to)| from != to);
    let end = (tick..).find(|&tick| at(tick).is_none()).unwrap();
    let ends_on_the_move = (end.saturating_sub(3)..=tick).any(steps);
    match when {
        "cell-changes" => steps(tick),
        "under-way" => (tick..tick + 3).any(steps) || ends_on_the_move,
        _ => true,
    }
}

/// The bytes to all clients on each tick.
fn plain_count(trace: &Trace, when: &str, sends: &[usize]) -> Vec<usize> {
    let (mut copies, mut last_send) = (BTreeMap::<u64, BTreeSet<u64>>::new(), 0);
    let mut series = vec![0; trace.len()];
    for (tick, now) in trace.iter().enumerate().filter(|(tick, _)| sends.contains(&(tick % 5))) {
        for (id, to) in now.iter().filter(|(_, it)| it.name != "drone") {
            let old = copies.insert(*id, to.set.clone()).unwrap_or_default();
            let size = |id: &u64| match (&*now[id].name, old.contains(id)) {
                (_, true) if !(last_send + 1..=tick).any(|it| is_due(trace, when, *id, it)) => 0,
                ("rat", true) => 3,
                ("scout", true) => 30,
                (_, true) => 12,
                ("rat", false) => 90,
                (_, false) => 32,
            };
            let own =
                usize::from(watches(&to.name, tick)) * if to.name == "scout" { 20 } else { 7 };
            let bytes =
                own + to.set.iter().map(size).sum::<usize>() + 4 * old.difference(&to.set).count();
            series[tick] += bytes + 40 * bytes.div_ceil(110);
        }
        last_send = tick;
    }
    series
}

#[test]
#[ignore = "slow without optimisation"]
fn every_rule_and_rate_gives_the_plain_count_in_every_mode() {
    let scenario = busy(false);
    let traces = [trace(&scenario), trace(&busy(true)), told_everything(trace(&scenario))];
    let folder = Folder::with(&format!("{scenario}{PROTOCOL}"));
    for (when, sends) in [
        ("cell-changes", &[0, 3][..]),
        ("under-way", &[0, 1, 2, 3, 4]),
        ("under-way", &[0, 3]),
        ("always", &[0]),
    ] {
        let rate = sends.len();
        let flags = format!("--set traffic.update_when={when} --set traffic.send_rate={rate}");
        let report = folder.bench(&flags);
        for (mode, trace) in ["", "radius_only_", "send_to_all_"].into_iter().zip(&traces) {
            let counted = &report["series"][format!("{mode}bytes")];
            assert_eq!(*counted, json!(plain_count(trace, when, sends)), "{mode} {flags}");
        }
        let vast = folder.bench(&format!("{flags} --set traffic.bytes_per_tick=99999"));
        assert_eq!(vast["series"]["bytes"], report["series"]["bytes"], "{flags}");
        // Nothing waits past the next send.
        let longest_wait = 200.0 * (5usize.div_ceil(rate) - 1) as f64;
        for wait in ["traffic.staleness_ms.max", "traffic.enter_delay_ms.max"] {
            assert_eq!(number(&report, wait), longest_wait, "{wait} {flags}");
        }
    }
}

#[test]
fn a_slow_walker_is_under_way_from_its_start_to_its_stop() {
    let folder = Folder::with(
        "ticks = 24\nmap.size = [9, 1]\ntraffic = { enter = 0, update = 1, packet = 0 }\n\
         spawn = [{ at = [0, 0] }, { name = 'snail', at = [1, 0], range = 0, speed = 0.25, \
         behavior = { walk = 'EE.E' } }]",
    );
    let updates = |flags: &str| {
        let report = folder.bench(flags);
        String::from_iter(list(&report["series"]["bytes"]).iter().map(Value::to_string))
    };
    assert_eq!(updates(""), "0000100010000000100000000");
    assert_eq!(updates("--set traffic.update_when=under-way"), "0111111110000111100000000");
    assert_eq!(updates("--set traffic.update_when=always"), "0111111111111111111111111");
}

/// The player sees the archer. A wall hides the sniper and the bell, and the herald is far away.
const LOUD: &str = r##"
ticks = 4
tick_rate = 2
bench.warmup = 0
map.layers = [{ rows = "....#.........." }]
map.legend."#" = { walk = false, blocks = ["sight"] }
spawn = [
  { name = "player", at = [0, 0], range = 7 },
  { name = "archer", at = [2, 0], range = 0 },
  { name = "sniper", at = [5, 0], range = 0 },
  { name = "herald", at = [14, 0], range = 0 },
]
event = [
  { tick = 1, shoot = { who = "archer", to = [3, 0] } },
  { tick = 1, shoot = { who = "sniper", to = [9, 0], speed = 1 } },
  { tick = 1, shoot = { who = "herald", to = [9, 0] } },
  { tick = 1, shoot = { who = "player", to = [1, 0] } },
  { tick = 2, broadcast = { who = "archer", message = "seen" } },
  { tick = 2, broadcast = { who = "sniper", message = "unseen" } },
  { tick = 3, broadcast = { who = "herald", message = "heard", radius = 20, channel = "sound" } },
]
[traffic]
enter = 0
packet = 0
own = 1
shot = 10
broadcast = 100
groups.herald.broadcast = 1000
"##;

#[test]
fn own_state_shots_and_broadcasts_by_hand() {
    let folder = Folder::with(LOUD);
    let report = folder.bench("");
    assert_eq!(report["series"]["bytes"], json!([1, 11, 101, 1001, 1]));
    assert_eq!(report["series"]["radius_only_bytes"], json!([1, 21, 101, 1001, 1]));
    assert_eq!(report["series"]["send_to_all_bytes"], json!([1, 31, 101, 1001, 1]));
    let others = json!({ "own_states": 5, "shots": 1, "broadcasts": 2 });
    assert_eq!(report["traffic"]["others"], others);
    let bytes = |flags| folder.bench(flags)["series"]["bytes"].take();
    assert_eq!(bytes("--set traffic.send_rate=1"), json!([1, 0, 111, 0, 1001]));
    assert_eq!(bytes("--bytes own=0,shot=0"), json!([0, 0, 100, 1000, 0]));

    folder.run("run s.toml --record s.lsr").exits(0);
    let played = |flags| folder.bench_of("s.lsr", flags)["series"]["bytes"].take();
    assert_eq!(played(""), report["series"]["bytes"]);
    assert_eq!(played("--set xray=true"), json!([1, 21, 201, 1001, 1]));
}

#[test]
fn a_budget_holds_with_the_overhead_of_every_packet() {
    let protocol = "tick_rate = 1\ntraffic = { own = 9, mtu = 80, bytes_per_tick = 215, \
                    update_when = 'always', groups.monster.update = 15 }";
    let report = Folder::with(&YARD.replace("tick_rate = 4", protocol)).bench("");
    assert!((200.0..=215.0).contains(&number(&report, "traffic.client_bytes_per_s.max")));
    assert_eq!(number(&report, "traffic.others.own_states"), 110.0);
    assert!(number(&report, "traffic.total.packets") > 220.0);
    assert!(number(&report, "traffic.staleness_ms.max") > 0.0);
}

#[test]
fn the_report_names_the_model_in_one_line() {
    let folder = Folder::with(YARD);
    for (flags, line) in [
        ("", "updates on a change of cell, sent at 4 Hz, no MTU, no budget"),
        (
            "--set traffic.update_when=Under_Way --set traffic.send_rate=1.5 --set traffic.mtu=90",
            "updates while under way, sent at 1.5 Hz, MTU 90 B, no budget",
        ),
    ] {
        let text = folder.run(&format!("bench s.toml {flags}")).exits(0).out;
        assert!(text.contains(&format!("\nmodel: {line}\n")), "{text}");
    }
}

#[test]
fn mistakes_are_refused_in_the_file_and_in_flags() {
    for (key, value, cause) in [
        ("update_when", "'underway'", "did you mean `under-way`"),
        ("send_rate", "5", "to the tick rate, 4"),
        ("send_rate", "0", "from 0.001"),
        ("crossing", "0", "at least 0.001"),
        ("mtu", "40", "leaves no room"),
        ("mut", "40", "did you mean `mtu`"),
        ("groups.monstr.update", "3", "did you mean `monster`"),
        ("groups.monster.leave", "3", "leave"),
    ] {
        let written = Folder::with(&format!("{YARD}traffic.{key} = {value}"));
        written.run("bench s.toml").exits(2).says(cause);
        let flag = format!("--set traffic.{key}={value}");
        Folder::with(YARD).run(&format!("sweep s.toml {flag}")).exits(2).says(cause);
    }
}

#[test]
fn a_group_may_be_called_traffic() {
    let folder = Folder::with(&YARD.replace("monster", "traffic"));
    let report = folder.bench("--set traffic.range=3 --set traffic.update=5");
    assert_eq!(number(&report, "traffic.groups.traffic.clients"), 30.0);
    assert_eq!(number(&report, "traffic.message_bytes.update"), 5.0);
}
