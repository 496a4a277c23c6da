//! Bad input is refused with its file, its line and its cause, and never with a panic.

use layersim::scenario::Scenario;
use layersim::sim::Simulation;

use crate::random::Dice;
use crate::support::{files_in, folder_with, layersim};

/// Four lines. A case starts on the fifth.
const HEAD: &str =
    "ticks = 9\nmap.layers = [{ rows = '..#+~' }, { rows = '.' }]\n[[spawn]]\nname = 'guard'\n";

/// The mistake is on the last line of each case, and the message holds the given words.
fn check(cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (case, words) in cases {
        let Err(error) = Scenario::parse(&format!("{HEAD}{case}"), "bad.toml") else {
            wrong.push(format!("{case} was accepted"));
            continue;
        };
        // The excerpt quotes the case, so it is no evidence.
        let told: String = error.to_string().lines().filter(|line| !line.contains(" | ")).collect();
        let place = (error.file(), error.line());
        if place != (Some("bad.toml"), Some(4 + case.lines().count())) || !told.contains(words) {
            wrong.push(format!("wanted {words:?} in\n{error}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn mistakes_in_a_spawn() {
    check(&[
        ("rnage = 4", "did you mean `range`"),
        ("at = [2, 0]", "wall"),
        ("at = [4, 0]", "water"),
        ("at = [5, 0]", "5x1"),
        ("at = [-1, 0]", "-1"),
        ("at = [1, 0, 2]", "void"),
        ("at = [0, 0, 0]", "layer"),
        ("at = [0.5, 0]", "whole"),
        ("at = 'gate'", "gate"),
        ("at = [0, 0]\nlayer = 2", "[x, y, layer]"),
        ("layer = 0", "count from 1"),
        ("layer = 3", "no cell is walkable"),
        ("area = [2, 0, 1, 1]", "no cell is walkable"),
        ("area = [3, 0, 9, 1]", "5x1"),
        ("tick = 10", "after the last tick"),
        ("tick = 5\nuntil = 4", "before"),
        ("range = 256", "255"),
        ("speed = -1", "from 0"),
        ("speed = nan", "from 0"),
        ("speed = 1001", "at most 1000"),
        ("lookahead = 4", "at most 3"),
        ("sense_range = 4", "range = 0"),
        ("lifetime = 0", "at least 1"),
        ("lifetime = [5, 2]", "more than"),
        ("rate = 0", "nobody arrives"),
        ("count = 50\nrate = 1", "only 10 of the 50"),
        ("count = 4000001", "limit of 4000000"),
        ("count = 9223372036854775807", "limit of 4000000"),
    ]);
}

#[test]
fn mistakes_in_a_behavior() {
    let deep =
        format!("behavior = {}'idle'{}", "{ times = 2, repeat = ".repeat(40), "}".repeat(40));
    let deeper = format!("behavior = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    check(&[
        ("behavior = 'wandr'", "wander"),
        ("behavior = 'goto'", "{ goto = [3, 4] }"),
        ("behavior = { goot = [0, 0] }", "did you mean `goto`"),
        ("behavior = { walk = 'EX' }", "'X' is not a step"),
        ("behavior = { goto = [2, 0] }", "wall"),
        ("behavior = { follow = 'gaurd' }", "did you mean `guard`"),
        ("behavior = { patrol = [] }", "empty"),
        ("behavior = { walk = 'E', wait = 2 }", "`walk` and `wait`"),
        ("behavior = { walk = 'E', pause = 2 }", "no option `pause`"),
        ("behavior = { hotspots = [{ at = [0, 0], weight = 0 }] }", "at least 0.001"),
        ("behavior = { shoot = {} }", "needs `target`"),
        ("behavior = 4", "a behavior"),
        (&deep, "16 deep"),
    ]);
    assert!(Scenario::parse(&format!("{HEAD}{deeper}"), "bad.toml").is_err());
}

#[test]
fn mistakes_in_an_event() {
    let cases = [
        ("despawn = 'ghost'", "no spawn is named `ghost`"),
        ("teleport = { who = 'guard', to = [2, 0] }", "wall"),
        ("teleport = { who = 'guard' }", "needs `to`"),
        ("open = [0, 0]", "door"),
        ("open = [3, 0]\nclose = [3, 0]", "one action"),
        ("open = [3, 0]\nuntil = 5", "add `every`"),
        ("open = [3, 0]\nevery = 0", "at least 1"),
        ("set = { who = 'guard' }", "sets nothing"),
        ("set = { who = 'guard', lniger = 2 }", "did you mean `linger`"),
        ("link = { at = [0, 0], east = 2 }", "void"),
        ("ramp = { from = [0, 0, 2], to = [3, 0] }", "neighbour"),
        ("portal = { from = [0, 0], to = [4, 0] }", "water"),
        ("terrain = { at = [0, 0], cell = '?' }", "?"),
        ("broadcast = { who = 'guard', radius = 3, channel = 'suond' }", "sound"),
        ("shoot = { target = 'guard' }", "`who`"),
    ];
    let cases = cases.map(|(case, words)| (format!("[[event]]\ntick = 1\n{case}"), words));
    check(&cases.each_ref().map(|(case, words)| (case.as_str(), *words)));
    check(&[("[[event]]\nopen = [3, 0]\ntick = 10", "after the last tick")]);
}

#[test]
fn mistakes_in_an_expectation() {
    check(&[
        ("[[expect]]\nhits = {}\ntick = 10", "after the last tick"),
        ("[[expect]]\ntick = 1\nsees = ['guard']", "two names"),
        ("[[expect]]\ntick = 1\nsees = ['guard', 'boat']", "no spawn is named `boat`"),
        ("[[expect]]\ntick = 1\nhits = { min = 3, max = 2 }", "more than"),
        ("[[expect]]\ntick = 1\nhits = { min = 0 }", "cannot fail"),
        ("[[expect]]\ntick = 1\ndeliveries = { message = 'Halt', is = 0 }", "no broadcast"),
        ("[[expects]]", "did you mean `expect`"),
    ]);
}

#[test]
fn the_program_exits_2_and_keeps_an_existing_recording() {
    let folder = folder_with(&[("bad.toml", &format!("{HEAD}rnage = 4")), ("old.lsr", "precious")]);
    let ran = layersim(folder.path(), &["run", "bad.toml", "--record", "old.lsr"]);
    assert_eq!((ran.code, ran.out.as_str()), (2, ""));
    assert!(ran.err.contains("bad.toml:5") && ran.err.contains("`range`"), "{}", ran.err);
    assert_eq!(std::fs::read_to_string(folder.path().join("old.lsr")).unwrap(), "precious");
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.toml");
    std::fs::File::create(&path).unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(Scenario::load(path).unwrap_err().to_string().contains("64 MiB"));
}

#[test]
#[ignore = "slow without optimisation"]
fn mutated_scenarios_are_refused_or_run() {
    let numbers = [
        "0",
        "1",
        "2",
        "-1",
        "0.5",
        "255",
        "256",
        "65535",
        "4294967295",
        "9223372036854775807",
        "inf",
    ];
    let mut samples: Vec<String> =
        files_in("tests/cases").iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    samples.retain(|text| text.len() < 2000);
    samples.extend((0..8).map(crate::random::scenario));
    let (mut dice, mut ran, mut refused) = (Dice::new(1), 0, 0);
    for round in 0..700 {
        let mut bytes = samples[round % samples.len()].clone().into_bytes();
        let digits: Vec<usize> = (1..bytes.len())
            .filter(|&at| bytes[at].is_ascii_digit() && bytes[at - 1] == b' ')
            .collect();
        let (anywhere, number) = (dice.below(bytes.len()), dice.pick(&digits));
        let length = bytes[number..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        match dice.below(6) {
            0 => bytes.truncate(anywhere),
            1 => bytes[anywhere] = dice.pick(b"[]{}=,'\"\n\t #.0\xff"),
            _ => drop(bytes.splice(number..number + length, dice.pick(&numbers).bytes())),
        }
        match Scenario::parse(&String::from_utf8_lossy(&bytes), "mutant.toml") {
            Ok(scenario) if scenario.groups().iter().all(|group| group.count() < 300) => {
                let ticks = scenario.ticks().min(6);
                ran += usize::from(
                    Simulation::new(&scenario.with_ticks(ticks)).unwrap().run().is_ok(),
                );
            }
            Ok(_) => {}
            Err(error) => refused += usize::from(error.to_string().contains("mutant.toml")),
        }
    }
    assert!(ran > 100 && refused > 200, "{ran} {refused}");
}
