//! Phases, parties, prominence, priorities and pins, as scenarios write them.

use layersim::Settings;
use layersim::record::ShotOutcome::{Hit, Miss};
use layersim::scenario::Scenario;
use layersim::sim::Simulation;
use serde_json::json;

use crate::support::{
    columns, drawn, each_tick, folder_with, layersim, open, scenario, state, watch,
};

fn settings(scenario: &Scenario) -> Vec<Settings> {
    watch(Simulation::new(scenario).unwrap(), |now| now.interest().settings(1).unwrap())
}

#[test]
fn each_key_reaches_the_engine_and_false_restores_its_default() {
    let keys = "prominence = 1.005, size = 2, phases = ['cave'], sees_phases = ['cave', 'main'], \
                priority = 200, party = 'us'";
    let cleared = "prominence = false, size = false, phases = false, sees_phases = false, \
                   priority = false, party = false";
    let rest = format!(
        "spawn = [{{ name = 'a', {keys} }}]\nevent = [{{ tick = 1, set = {{ who = 'a', {cleared} }} }}, \
         {{ tick = 2, set = {{ who = 'a', phases = [], sees_phases = [] }} }}]"
    );
    let plain = Settings::new(16);
    let busy =
        plain.with_prominence(101).with_size(2).with_phases(0b10).with_sees_phases(Some(0b11));
    assert_eq!(
        settings(&scenario(&open(4, 2, &rest))),
        [
            busy.with_priority(200).with_party(Some(0)),
            plain,
            plain.with_phases(0).with_sees_phases(Some(0))
        ]
    );
}

#[test]
fn a_flag_sets_them_too_and_one_phase_needs_no_list() {
    let flags = [("prominence", "3"), ("phases", "cave"), ("sees_phases", "['main', 'sky']")];
    let set = |scenario: Scenario, (key, value)| scenario.with_setting(key, value, &[]).unwrap();
    let changed = flags.into_iter().fold(scenario(&open(4, 0, "[[spawn]]")), set);
    let wanted = Settings::new(16).with_prominence(300).with_phases(0b10);
    assert_eq!(settings(&changed), [wanted.with_sees_phases(Some(0b101))]);
}

#[test]
fn values_past_their_limits_are_refused_at_their_line() {
    let names =
        |count: u32| format!("phases = {:?}", Vec::from_iter((0..count).map(|n| n.to_string())));
    let pin = |keys: &str| format!("[[event]]\ntick = 0\npin = {{ watcher = 'a', {keys} }}");
    let text = |key: &str| open(4, 0, &format!("[[spawn]]\nname = 'a'\n{key}"));
    assert_eq!(settings(&scenario(&text(&names(63))))[0].phases(), u64::MAX - 1);
    let cases = [
        (names(64), "`63` would pass the limit of 64 phases"),
        ("prominence = 0".into(), "from 0.01 to 100"),
        ("prominence = nan".into(), "from 0.01 to 100"),
        ("priority = 0".into(), "from 1 to 255"),
        ("size = 4".into(), "at most 3"),
        (pin("target = 'b', as = 'never'"), "no spawn is named `b`"),
        (pin("target = 'a', as = 'alway'"), "did you mean `always`?"),
        (pin("target = 'a'"), "`as`"),
    ];
    for (key, words) in cases {
        let text = text(&key);
        let error = Scenario::parse(&text, "a.toml").unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.line(), Some(text.lines().count()), "{error}");
    }
}

#[test]
fn too_many_pins_are_refused_before_any_is_set() {
    let rest = "spawn = [{ name = 'a', count = 9000, range = 0 }]\n\
                event = [{ tick = 0, pin = { watcher = 'a', target = 'a', as = 'never' } }]";
    let error = Simulation::new(&scenario(&open(9, 0, rest))).unwrap().step().unwrap_err();
    assert_eq!(error.to_string(), "tick 0 would pass the limit of 67108864 pins");
}

#[test]
fn an_arrow_keeps_its_shooters_phases_and_passes_those_in_others() {
    let text = |phases: &str| {
        let rest = format!(
            "spawn = [{{ name = 'archer', at = [0, 0], phases = {phases} }}, {{ at = [3, 0] }}, \
             {{ at = [4, 0], phases = ['cave', 'sky'] }}]\nevent = [{{ tick = 1, shoot = {{ who = \
             'archer', to = [5, 0], speed = 1 }} }}, {{ tick = 2, despawn = 'archer' }}]"
        );
        drawn(&["......"], 6, &rest)
    };
    for (phases, outcome) in [("['main']", Hit(2)), ("['sky']", Hit(3)), ("[]", Miss)] {
        let text = text(phases);
        let ticks = each_tick(&text, |now| (now.shots().to_vec(), now.snapshot().unwrap()));
        assert_eq!(ticks.iter().flat_map(|it| &it.0).next_back().unwrap().outcome, outcome);
        let restored = Simulation::restore(&scenario(&text), &ticks[2].1).unwrap();
        assert_eq!(watch(restored, state), each_tick(&text, state)[3..], "{phases}");
    }
}

#[test]
fn a_broadcast_reaches_only_those_who_share_a_phase() {
    let rest = "spawn = [{ name = 'crier', phases = ['main', 'cave'] }, { phases = ['cave'] }, \
                { phases = ['sky'], sees_phases = ['main'] }, {}]\nevent = [{ tick = 0, broadcast = \
                { who = 'crier', radius = 9 } }, { tick = 0, broadcast = { who = 'crier' } }]";
    let told = each_tick(&open(4, 0, rest), |now| now.broadcasts().to_vec()).concat();
    assert_eq!(Vec::from_iter(told.iter().map(|it| &it.recipients[..])), [[2, 4]; 2]);
}

#[test]
fn a_sense_range_finds_nobody_who_is_concealed() {
    let cases = [
        ("", "", "false", true),
        ("", "", "'never'", false),
        ("", ", phases = ['cave']", "false", false),
        (", sees_phases = ['cave']", ", phases = ['cave']", "false", true),
        ("", ", hidden = true", "false", false),
        ("", ", hidden = true, phases = []", "'allow'", true),
    ];
    for (own, its, pin, follows) in cases {
        let rest = format!(
            "spawn = [{{ name = 'dog', at = [0, 0], range = 0, sense_range = 9, behavior = \
             {{ follow = 'cat' }}{own} }}, {{ name = 'cat', at = [5, 0]{its} }}]\n\
             event = [{{ tick = 0, pin = {{ watcher = 'dog', target = 'cat', as = {pin} }} }}]"
        );
        assert_eq!(columns(&drawn(&["......"], 2, &rest))[2] > 0, follows, "{rest}");
    }
}

#[test]
fn why_names_the_policy_that_decided() {
    let rest = "spawn = [{ name = 'a', at = [0, 0], range = 4, party = 'us' }, \
                { name = 'near', at = [1, 0] }, { name = 'far', at = [8, 0] }, \
                { name = 'dragon', at = [8, 0], prominence = 2 }, \
                { name = 'mouse', at = [3, 0], prominence = 0.5 }, \
                { name = 'ghost', at = [1, 0], phases = [] }, { name = 'foe', at = [1, 0] }, \
                { name = 'friend', at = [8, 8], party = 'us' }]\n\
                event = [{ tick = 0, pin = { watcher = 'a', target = 'foe', as = 'never' } }]";
    let folder = folder_with(&[("a.toml", &open(9, 0, rest))]);
    let cases = [
        ("near", true, json!(null)),
        ("far", false, json!(null)),
        ("dragon", true, json!("prominence")),
        ("mouse", false, json!("prominence")),
        ("ghost", false, json!("phases")),
        ("foe", false, json!("pin")),
        ("friend", true, json!("party")),
    ];
    for (who, sees, policy) in cases {
        let ask = ["why", "a.toml", "--tick", "0", "--watcher", "a", "--target", who, "--json"];
        let answer = layersim(folder.path(), &ask).json();
        assert_eq!((&answer["sees"], &answer["policy"]), (&json!(sees), &policy), "{who}");
    }
}
