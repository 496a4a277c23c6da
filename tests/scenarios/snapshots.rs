//! A restored simulation goes on as the first one did, and "what if" changes only the future.

use layersim::sim::{SimError, Simulation};

use crate::random;
use crate::support::{finished, folder_with, ground, open, positions, scenario, state, watch};

#[test]
#[ignore = "slow without optimisation"]
fn a_restored_run_goes_on_as_the_first_did() {
    for seed in 300..304 {
        let scenario = scenario(&random::scenario(seed));
        let look = |now: &Simulation| (state(now), now.snapshot().unwrap());
        let first = Simulation::new(&scenario).unwrap();
        let unstarted = Simulation::restore(&scenario, &first.snapshot().unwrap()).unwrap();
        let whole = watch(first, look);
        assert!(watch(unstarted, look) == whole, "seed {seed}");
        for tick in (seed as usize % 5..whole.len()).step_by(5) {
            let restored = Simulation::restore(&scenario, &whole[tick].1).unwrap();
            assert!(restored.snapshot().unwrap() == whole[tick].1, "seed {seed}, tick {tick}");
            assert!(watch(restored, look) == whole[tick + 1..], "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn a_damaged_or_foreign_snapshot_is_refused() {
    let text = open(8, 3, "spawn = [{ count = 3, behavior = 'waypoints', linger = 2 }]");
    let (own, snapshot) = (scenario(&text), finished(&text).snapshot().unwrap());
    for index in 0..snapshot.len() {
        let mut flipped = snapshot.clone();
        flipped[index] ^= 0x10;
        for damaged in [&flipped[..], &snapshot[..index]] {
            assert!(matches!(Simulation::restore(&own, damaged), Err(SimError::BadSnapshot(_))));
        }
    }
    let error = Simulation::restore(&scenario(&open(8, 3, "")), &snapshot).unwrap_err();
    assert!(error.to_string().contains("another scenario"), "{error}");
}

#[test]
fn what_if_adds_to_the_future_and_refuses_the_past() {
    let text = open(9, 3, "spawn = [{ name = 'ant', at = [0, 0], behavior = { goto = [8, 0] } }]");
    let snapshot = finished(&text).snapshot().unwrap();
    let later = "ticks = 7\nspawn = [{ name = 'bee', tick = 5, at = [5, 3] }]\n\
                 event = [{ tick = 4, terrain = { at = [4, 0], cell = '#' } }]\n\
                 expect = [{ tick = 7, sees = ['bee', 'ant'] }]";
    let folder = folder_with(&[
        ("later.toml", later),
        ("empty.toml", "# later\n"),
        ("past.toml", &later.replace("= 4", "= 3")),
    ]);
    let amend = |file| scenario(&text).with_events_from(folder.path().join(file), 3);

    let mut branch = Simulation::restore(&amend("later.toml").unwrap(), &snapshot).unwrap();
    branch.run().unwrap();
    assert_eq!(positions(&branch, "ant"), [ground(5, 0)], "two steps went round the wall");
    assert_eq!((branch.members("bee"), branch.tally().passed()), (vec![2], 1));

    assert!(amend("empty.toml").unwrap_err().to_string().contains("adds nothing"));
    let error = amend("past.toml").unwrap_err();
    assert_eq!((error.line(), error.message().contains("already run")), (Some(3), true));
}

#[test]
#[ignore = "slow without optimisation"]
fn a_snapshot_that_would_not_fit_in_memory_is_refused_by_name() {
    let crowd = finished(&open(8, 0, "spawn = [{ count = 14000, at = [0, 0], linger = 2 }]"));
    let error = crowd.snapshot().unwrap_err().to_string();
    assert!(error.contains("4294967296 bytes of remembered sets"), "{error}");
}
