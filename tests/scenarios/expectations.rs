//! Each check can hold and can fail, and a failure says what is so instead.

use crate::support::{drawn, each_tick, finished};

/// The boat comes out from behind the wall on tick 2, and is shot and hailed on tick 3.
fn harbour(expectation: &str) -> String {
    let rest = format!(
        "spawn = [{{ name = 'guard', at = [0, 0] }}, \
         {{ name = 'boat', at = [2, 0], behavior = {{ walk = 'SW' }} }}, \
         {{ name = 'gull', count = 2, at = [0, 1], lifetime = 2 }}, {{ name = 'owl', tick = 4 }}]\n\
         event = [{{ tick = 3, shoot = {{ who = 'guard', target = 'boat' }} }}, \
         {{ tick = 3, broadcast = {{ who = 'guard', message = 'Halt' }} }}]\n\
         expect = [{{ {expectation} }}]"
    );
    drawn(&[".#.|..."], 4, &rest)
}

#[test]
fn true_expectations_hold() {
    for expectation in [
        "tick = 2, sees = ['guard', 'boat']",
        "tick = 0, sees = ['gull', 'gull']",
        "tick = 0, until = 1, not_sees = ['guard', 'boat']",
        "tick = 0, until = 4, once = true, at = { who = 'boat', pos = [2, 1] }",
        "tick = 1, count = { who = 'gull', is = 2, seen_by = 'guard', area = [0, 1, 1, 1] }",
        "tick = 2, until = 4, count = { who = 'gull', is = 0 }",
        "tick = 0, until = 4, hits = { by = 'guard', on = 'boat', is = 1 }",
        "tick = 3, shots = { outcome = 'hit', at = [1, 1] }",
        "tick = 3, deliveries = { from = 'guard', to = 'boat', message = 'Halt', min = 1, max = 1 }",
    ] {
        let tally = finished(&harbour(expectation)).tally();
        assert_eq!([tally.passed(), tally.failed()], [1, 0], "{expectation}");
    }
}

#[test]
fn false_expectations_fail_once_and_explain_themselves() {
    let cases = [
        ("tick = 0, sees = ['guard', 'boat']", 0, "guard does not see boat: wall at [1, 0, 1]"),
        ("tick = 0, until = 4, not_sees = ['guard', 'boat']", 2, "guard sees boat: "),
        ("tick = 0, not_sees = ['guard', 'gull']", 0, "guard sees gull (id 3): "),
        (
            "tick = 1, at = { who = 'boat', pos = [2, 0] }",
            1,
            "boat is at [2, 1, 1], not at [2, 0, 1]",
        ),
        (
            "tick = 0, until = 1, once = true, sees = ['guard', 'boat']",
            1,
            "never so on ticks 0 to 1",
        ),
        (
            "tick = 0, count = { who = 'gull', max = 1 }",
            0,
            "the number of living `gull` is 2, not at most 1",
        ),
        (
            "tick = 0, count = { who = 'boat', seen_by = 'guard' }",
            0,
            "the number of living `boat` seen by `guard` is 0",
        ),
        (
            "tick = 0, until = 2, hits = {}",
            2,
            "the number of hits on ticks 0 to 2 is 0, not at least 1",
        ),
        ("tick = 3, hits = { on = 'gull' }", 3, "the number of hits on `gull` on tick 3 is 0"),
        (
            "tick = 3, shots = { outcome = 'miss' }",
            3,
            "the number of shots that missed on tick 3 is 0",
        ),
        ("tick = 3, deliveries = { is = 2 }", 3, "the number of deliveries on tick 3 is 1, not 2"),
        // Those that match no entity.
        ("tick = 2, sees = ['guard', 'gull']", 2, "no `gull` is alive"),
        ("tick = 2, not_sees = ['gull', 'guard']", 2, "no `gull` is alive"),
        ("tick = 2, at = { who = 'owl', pos = [0, 0] }", 2, "no `owl` is alive"),
        ("tick = 2, not_sees = ['guard', 'guard']", 2, "only one `guard` is alive"),
        ("tick = 2, count = { who = 'owl', is = 0 }", 2, "no `owl` has been spawned yet"),
        ("tick = 3, hits = { on = 'owl', is = 0 }", 3, "no `owl` has been spawned yet"),
    ];
    for (expectation, tick, message) in cases {
        let failures = each_tick(&harbour(expectation), |now| now.failures().to_vec());
        assert_eq!([failures.concat().len(), failures[tick].len()], [1, 1], "{expectation}");
        let failure = &failures[tick][0];
        assert!(failure.message.starts_with(message), "{expectation}: {}", failure.message);
        assert_eq!(failure.place, "test.toml:5");
    }
}

/// It would take minutes if each failure counted the lines before it.
#[test]
#[ignore = "slow"]
fn each_of_many_failures_names_its_own_line() {
    let lines = "{ tick = 0, count = { who = 'ant', is = 2 } },\n".repeat(100_000);
    let end =
        finished(&drawn(&["."], 0, &format!("spawn = [{{ name = 'ant' }}]\nexpect = [\n{lines}]")));
    let places = end.failures().iter().map(|failure| failure.place.clone());
    assert!(places.eq((5..100_005).map(|line| format!("test.toml:{line}"))));
}
