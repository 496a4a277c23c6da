//! Traffic against a count by hand, and against a plain count from the trace.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Folder, YARD, list, number};

const BY_HAND: &str = include_str!("by-hand.toml");

#[test]
fn a_case_counted_by_hand() {
    let report = Folder::with(BY_HAND).bench("");
    let (series, traffic) = (&report["series"], &report["traffic"]);
    assert_eq!(series["bytes"], json!([1001, 101, 0, 11]));
    assert_eq!(series["radius_only_bytes"], json!([2001, 201, 11, 11]));
    assert_eq!(series["send_to_all_bytes"], json!([3001, 301, 201, 111]));
    let total = json!({ "enters": 1, "updates": 1, "leaves": 1, "packets": 3, "bytes": 1113 });
    assert_eq!(traffic["total"], total);
    for (metric, expected) in [
        ("clients", 1.0),
        ("client_bytes_per_s.mean", 556.5),
        ("client_bytes_per_s.p50", 11.0),
        ("client_bytes_per_s.p99", 1102.0),
        ("client_messages_per_s.max", 2.0),
        ("server_messages_per_s.mean", 1.5),
        ("radius_only.server_bytes_per_s.max", 2202.0),
        ("send_to_all.client_bytes_per_s.p50", 312.0),
        ("saving_vs_radius", 1111.0 / 2224.0),
        ("saving_vs_all", 2501.0 / 3614.0),
        ("groups.player.total.bytes", 1113.0),
    ] {
        assert_eq!(number(traffic, metric), expected, "{metric}");
    }
    assert_eq!(traffic["groups"].as_object().unwrap().len(), 1);
    let spot = json!({
        "area": [0, 0, 1, 1], "layer": 1, "place": null, "bytes_per_s": 556.5, "share": 1.0,
    });
    assert_eq!(traffic["hot_spots"], json!([spot]));
}

#[test]
fn flags_change_the_sizes_and_the_measured_ticks() {
    let report = Folder::with(BY_HAND).bench("--bytes update=7,packet=0 --warmup 1");
    assert_eq!(report["series"]["bytes"], json!([1000, 7, 0, 10]));
    assert_eq!(report["traffic"]["total"]["bytes"], 17);
}

/// Every way in which a set or a client comes and goes. No move depends on a set, so `xray`
/// changes the sets alone.
pub fn busy(xray: bool) -> String {
    let text = r#"
seed = 5
ticks = 42
tick_rate = 5
map.generate = { kind = "tower", size = 20, floors = 2, seed = 1 }
sight.cross_layer = "roofed"
spawn = [
  { name = "player", count = 12, range = 7, speed = 0.6, linger = 2, ALL },
  { name = "guest", rate = 1, lifetime = [1, 9], range = 5, cap = 4, ALL },
  { name = "sleeper", count = 3, range = 6, speed = 2, ALL },
  { name = "scout", count = 2, range = 4, team = "red", lookahead = 1, ALL },
  { name = "drone", count = 3, range = 8, team = "red", client = false, ALL },
  { name = "rat", count = 15, range = 0, ALL },
]
event = [
  { tick = 9, set = { who = "sleeper", range = 0 } },
  { tick = 22, set = { who = "sleeper", range = 9 } },
  { tick = 7, every = 6, teleport = { who = "player", layer = 2 } },
  { tick = 30, despawn = "rat" },
]
"#;
    text.replace("ALL", &format!("behavior = 'wander', xray = {xray}"))
}

pub fn watches(name: &str, tick: usize) -> bool {
    name != "rat" && !(name == "sleeper" && (9..22).contains(&tick))
}

pub struct Entity {
    pub name: String,
    pub position: Value,
    pub set: BTreeSet<u64>,
}

pub type Trace = Vec<BTreeMap<u64, Entity>>;

pub fn trace(scenario: &str) -> Trace {
    let text = Folder::with(scenario).run("run s.toml --trace -").exits(0).out;
    let entity = |it: &Value| {
        let set = list(&it["sees"]).iter().map(|id| id.as_u64().unwrap()).collect();
        let name = it["name"].as_str().unwrap().into();
        (it["id"].as_u64().unwrap(), Entity { name, position: it["pos"].clone(), set })
    };
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|line| list(&line["entities"]).iter().map(entity).collect()).collect()
}

pub fn told_everything(mut trace: Trace) -> Trace {
    for (tick, entities) in trace.iter_mut().enumerate() {
        let all: BTreeSet<u64> = entities.keys().copied().collect();
        for (id, entity) in entities.iter_mut().filter(|(_, it)| watches(&it.name, tick)) {
            entity.set = all.iter().copied().filter(|other| other != id).collect();
        }
    }
    trace
}

/// What one client is sent on one tick.
struct Packet<'a> {
    tick: usize,
    id: u64,
    to: &'a Entity,
    messages: usize,
    bytes: usize,
}

fn packets(trace: &Trace, warmup: usize) -> Vec<Packet<'_>> {
    let (mut packets, nobody) = (Vec::new(), BTreeSet::new());
    for tick in warmup..trace.len() {
        let (now, before) = (&trace[tick], &trace[tick - 1]);
        for (&id, to) in now {
            let watched = before.contains_key(&id) && watches(&to.name, tick - 1);
            if to.name == "drone" || !(watched || watches(&to.name, tick)) {
                continue;
            }
            let old = before.get(&id).map_or(&nobody, |it| &it.set);
            let (enters, leaves) =
                (to.set.difference(old).count(), old.difference(&to.set).count());
            let has_moved = |id: &&u64| now[id].position != before[id].position;
            let updates = to.set.intersection(old).filter(has_moved).count();
            let messages = enters + updates + leaves;
            let bytes = 32 * enters + 12 * updates + 4 * leaves + 40 * messages.min(1);
            packets.push(Packet { tick, id, to, messages, bytes });
        }
    }
    packets
}

#[track_caller]
fn assert_percentiles(spread: &Value, mut samples: Vec<usize>) {
    samples.sort_unstable();
    for (name, percent) in [("p50", 50), ("p95", 95), ("p99", 99), ("max", 100)] {
        let expected = samples[(samples.len() * percent).div_ceil(100) - 1];
        assert_eq!(number(spread, name), expected as f64, "{name}");
    }
}

/// `seconds` are the first ticks of the seconds.
fn assert_flow(flow: &Value, packets: &[&Packet<'_>], seconds: &[usize]) {
    for unit in ["bytes", "messages"] {
        let size = |it: &Packet<'_>| if unit == "bytes" { it.bytes } else { it.messages };
        let (mut clients, mut server) = (BTreeMap::new(), vec![0; seconds.len()]);
        for (&start, sum) in seconds.iter().zip(&mut server) {
            for packet in packets.iter().filter(|it| (start..start + 5).contains(&it.tick)) {
                *clients.entry((start as u64, packet.id)).or_default() += size(packet);
                *sum += size(packet);
            }
        }
        let client = &flow[format!("client_{unit}_per_s")];
        assert_percentiles(client, clients.values().copied().collect());
        assert_percentiles(&flow[format!("server_{unit}_per_s")], server);
        let total: usize = packets.iter().map(|it| size(it)).sum();
        assert_eq!(client["mean"], (5 * total) as f64 / packets.len() as f64);
        if unit == "bytes" {
            assert_eq!(flow["total"]["bytes"], total);
            let worst = ["tick", "id"].map(|key| flow["worst_client"][key].as_u64().unwrap());
            assert_eq!(client["max"], clients[&worst.into()] as f64);
        }
    }
}

#[test]
fn every_figure_follows_from_the_trace() {
    let scenario = busy(false);
    let traces = [trace(&scenario), trace(&busy(true)), told_everything(trace(&scenario))];
    let whole = [3, 8, 13, 18, 23, 28, 33, 38];
    let with_left_overs = [6, 11, 16, 21, 26, 31, 36, 38];
    for seconds in [whole, with_left_overs] {
        let report = Folder::with(&scenario).bench(&format!("--warmup {}", seconds[0]));
        for (mode, trace) in ["", "/radius_only", "/send_to_all"].into_iter().zip(&traces) {
            let packets = packets(trace, seconds[0]);
            let flow =
                |audience: &str| report.pointer(&format!("/traffic{audience}{mode}")).unwrap();
            assert_flow(flow(""), &Vec::from_iter(&packets), &seconds);
            for group in ["player", "guest", "sleeper", "scout"] {
                let own: Vec<_> = packets.iter().filter(|it| it.to.name == group).collect();
                assert_flow(flow(&format!("/groups/{group}")), &own, &seconds);
            }
        }
        let ticks = traces[0].iter().enumerate().skip(seconds[0]);
        let watchers =
            ticks.flat_map(|(tick, all)| all.values().filter(move |it| watches(&it.name, tick)));
        let sizes: Vec<_> = watchers.map(|it| it.set.len()).collect();
        let pairs = sizes.iter().sum::<usize>() as f64 / (43 - seconds[0]) as f64;
        assert_eq!(number(&report, "per_tick.pairs"), pairs);
        assert_percentiles(&report["set_size"], sizes);
    }
}

#[test]
fn a_hot_spot_has_the_bytes_of_those_who_stand_in_it() {
    let scenario = busy(false).replace("size = 20", "size = 64");
    let (report, trace) = (Folder::with(&scenario).bench("--warmup 3"), trace(&scenario));
    let (packets, spots) = (packets(&trace, 3), list(&report["traffic"]["hot_spots"]));
    assert_eq!(spots.len(), 8);
    let mut by_cell = BTreeMap::<[u64; 3], usize>::new();
    for packet in &packets {
        let at = [0, 1, 2].map(|axis| packet.to.position[axis].as_u64().unwrap());
        *by_cell.entry(at).or_default() += packet.bytes;
    }
    let bytes_in = |[x, y, width, height]: [u64; 4], layer: u64| -> usize {
        let cells = (x..x + width).flat_map(|x| (y..y + height).map(move |y| [x, y, layer]));
        cells.filter_map(|at| by_cell.get(&at)).sum()
    };
    for spot in spots {
        let area = serde_json::from_value(spot["area"].clone()).unwrap();
        let bytes = bytes_in(area, spot["layer"].as_u64().unwrap());
        assert_eq!(spot["bytes_per_s"], bytes as f64 / 8.0);
    }
    let squares =
        (0..61 * 61 * 2).map(|n| bytes_in([n % 61, n / 61 % 61, 4, 4], 1 + n / (61 * 61)));
    assert_eq!(spots[0]["bytes_per_s"], squares.max().unwrap() as f64 / 8.0);
    assert!(spots.is_sorted_by(|a, b| number(a, "share") >= number(b, "share")));
}

#[test]
fn counts_are_those_of_run_on_any_threads_and_simd_level() {
    let folder = Folder::with(&busy(false));
    let counts = |flags: &str| {
        let report = folder.bench(flags);
        ["hash", "entities", "traffic", "set_size", "per_tick"].map(|key| report[key].clone())
    };
    let first = counts("--threads 1");
    assert_eq!(first, counts("--threads 7 --runs 2"));
    assert_eq!(first, counts("--threads 2 --simd portable"));
    assert_ne!(first, counts("--seed 6"));
    let run = folder.run("run s.toml --json").exits(0).json();
    assert_eq!(first[..2], [run["hash"].clone(), run["entities"].clone()]);
}

#[test]
fn radius_only_is_left_out_where_it_would_pass_the_pair_limit() {
    let rows = "map.layers = [{ rows = '.#.' }]\nticks = 2\nlimits.pairs = 20\n";
    let spawns = "spawn = [{ at = [0, 0], count = 3 }, { at = [2, 0], count = 3 }]";
    let ran = Folder::with(&[rows, spawns].concat()).run("bench s.toml --json --warmup 0");
    let traffic = &ran.exits(0).says("radius-only interest is left out").json()["traffic"];
    assert!(traffic["radius_only"].is_null() && traffic["saving_vs_radius"].is_null());
    assert_eq!(
        (&traffic["total"]["enters"], &traffic["send_to_all"]["total"]["enters"]),
        (&json!(12), &json!(30))
    );
}

#[test]
fn a_run_without_clients_says_so() {
    let folder = Folder::with(&YARD.replace("range = 6", "range = 6, client = false"));
    let report = folder.run("bench s.toml --json").exits(0).says("no traffic to count").json();
    assert!(report["traffic"].is_null() && number(&report, "set_size.max") > 0.0);
}
