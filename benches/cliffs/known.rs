//! The loads in `../shared/workloads/cliffs`, each against its peer or its plain twin.

use std::path::Path;

use layersim::scenario::Scenario;
use layersim::{Pos, Settings};

use crate::heights::under_ray;
use crate::rival::fastest_peer;
use crate::sampling::engine_checksum;
use crate::support::{Player, Reading, Take, mean_ms, peak_memory_mib, report, report_lead};

/// The first has a limit on its memory, which shows only while the process has been no larger.
pub const LOADS: [&str; 11] = [
    "army-linger-10k",
    "army-cap-10k",
    "range65",
    "range128",
    "range255",
    "keep65",
    "snipers",
    "squads5",
    "raids40-linger",
    "lookahead3-doors",
    "lookahead3-50k",
];

pub fn run(name: &str) {
    let file = format!("../shared/workloads/cliffs/{name}.toml");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&file);
    let Ok(text) = std::fs::read_to_string(&path) else { return println!("  {file} is absent") };
    let scenario = Scenario::load(path).unwrap();
    let ticks = scenario.ticks().max(30);
    let take = Take::record(&scenario.with_ticks(ticks)).with_swinging_doors(&doors_in(&text));
    let alone = |it: Settings| Settings::new(it.range());
    let team_alone = |it: Settings| Settings::new(it.range()).with_team(it.team());
    match name {
        // Reading an army's sets would take far longer than working them out.
        "army-linger-10k" => {
            against_plain(name, &take, team_alone, Reading::Changes, 3.0);
            let peak = peak_memory_mib().unwrap_or(f64::NAN);
            println!("  peak memory of the process: {peak:.0} MiB, at most 100");
        }
        "army-cap-10k" => against_plain(name, &take, team_alone, Reading::Changes, 10.0),
        "keep65" => against_plain(name, &take, |it| it.with_keep_range(64), EVERYTHING, 1.5),
        "snipers" => against_plain(name, &take, |it| it.with_range(16), EVERYTHING, 3.0),
        "squads5" => against_plain(name, &take, alone, EVERYTHING, 3.0),
        "raids40-linger" => against_plain(name, &take, alone, EVERYTHING, 5.0),
        "lookahead3-doors" => against_plain(name, &take, alone, EVERYTHING, 10.0),
        "lookahead3-50k" => against_plain(name, &take, alone, EVERYTHING, 15.0),
        _ => {
            against_peer(name, &take, 5.0);
            against_peer(&format!("{name} under `ray`"), &under_ray(take), 3.0);
        }
    }
}

const EVERYTHING: Reading = Reading::Everything;

/// The doors that a scenario's events close. All of them swing on every tick.
fn doors_in(text: &str) -> Vec<Pos> {
    let door = |line: &str| {
        let [x, y] = serde_json::from_str(line.strip_prefix("close=")?).unwrap();
        Some(Pos::new(x, y, 1))
    };
    text.lines().filter_map(door).collect()
}

fn against_plain(
    name: &str,
    take: &Take,
    plain: impl Fn(Settings) -> Settings,
    reading: Reading,
    most: f64,
) {
    let player = || Player::new(take, reading);
    let mut players = [player().with_settings(|_, it| plain(it)), player()];
    for end in (0..=take.last_tick()).step_by(10) {
        players.iter_mut().for_each(|player| player.play_to(end));
    }
    let [plain, with] = players;
    let what = format!(
        "{name}: {:.2} ms; all ticks together {:.1}x; the median tick",
        with.median_ms(),
        mean_ms(&with.times) / mean_ms(&plain.times)
    );
    report(&what, with.median_ms() / plain.median_ms(), most);
}

fn against_peer(name: &str, take: &Take, least: f64) {
    let mut player = Player::new(take, EVERYTHING);
    player.play_to(take.last_tick());
    let (peer_ms, expected) = fastest_peer(take, take.last_tick());
    assert_eq!(engine_checksum(&player), expected, "the peer disagrees on {name}");
    let what = format!("{name}: {:.2} ms; ahead of the fastest peer", player.median_ms());
    report_lead(&what, peer_ms / player.median_ms(), least);
}
