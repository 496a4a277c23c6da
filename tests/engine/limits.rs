//! The contract: past a limit comes a refusal that names it, and the caller can go on.

use layersim::{Interest, InterestError, Map, Pos, Settings};

fn pile(count: u64, settings: Settings) -> Interest {
    let mut interest = Interest::new(Map::open(64, 64).unwrap());
    for id in 0..count {
        interest.insert(id, Pos::new(5, 5, 1), settings).unwrap();
    }
    interest
}

#[test]
fn a_pile_far_past_the_pair_limit_is_refused_and_can_be_thinned() {
    let mut interest = pile(150_000, Settings::new(8));
    let error = interest.update().unwrap_err();
    assert_eq!(error, InterestError::TooManyPairs { limit: 1 << 30 });
    assert!(error.to_string().contains("1073741824"));
    assert!(interest.view(0).is_none());
    (10..150_000).for_each(|id| interest.set(id, Settings::new(0)).unwrap());
    interest.update().unwrap();
    assert_eq!(interest.totals().pairs, 10 * 149_999);
    assert_eq!(interest.inserted().len(), 150_000);
}

#[test]
fn the_limit_counts_the_sets_after_their_caps() {
    let mut interest = pile(300, Settings::new(8).with_cap(Some(2))).with_pair_limit(600);
    interest.update().unwrap();
    assert_eq!(interest.totals().pairs, 600);
}

#[test]
fn a_team_counts_once_for_each_member() {
    let mut interest = Interest::new(Map::open(2000, 20).unwrap()).with_pair_limit(89);
    for id in 0..10 {
        interest
            .insert(id, Pos::new(200 * id as u16, 0, 1), Settings::new(1).with_team(Some(7)))
            .unwrap();
    }
    assert_eq!(interest.update(), Err(InterestError::TooManyPairs { limit: 89 }));
    let mut interest = interest.with_pair_limit(90);
    interest.update().unwrap();
    assert_eq!(interest.totals().pairs, 90);
}

#[test]
fn a_team_past_the_limit_is_refused_whatever_its_policies() {
    let team = Settings::new(1).with_team(Some(1));
    for settings in [team, team.with_linger(2), team.with_cap(Some(30_000))] {
        let mut interest = Interest::new(Map::open(2000, 2000).unwrap());
        for id in 0..40_000 {
            let at = Pos::new(id % 200 * 10, id / 200 * 10, 1);
            interest.insert(id.into(), at, settings).unwrap();
        }
        assert_eq!(interest.update(), Err(InterestError::TooManyPairs { limit: 1 << 30 }));
    }
}

/// Few pairs, but a row of bits for each watcher over all who stand near.
#[test]
#[ignore = "slow without optimisation"]
fn rows_that_would_not_fit_in_memory_are_refused_by_name() {
    let mut interest = pile(100_000, Settings::new(1).with_cap(Some(1)).with_linger(1000));
    let error = interest.update().unwrap_err();
    assert_eq!(error, InterestError::TooMuchMemory { limit: 6 << 30 });
    assert!(error.to_string().contains("6 GiB"), "{error}");
    (100..100_000).for_each(|id| interest.remove(id).unwrap());
    interest.update().unwrap();
    assert_eq!(interest.totals().pairs, 100);
}

#[test]
#[ignore = "slow without optimisation"]
fn a_crowd_past_the_pair_limit_is_refused_at_every_range_and_policy() {
    let plain = Settings::new(65);
    let policies = [plain.with_linger(1 << 20), plain.with_xray(true), plain.with_lookahead(3)];
    for settings in [64, 65, 255].map(Settings::new).into_iter().chain(policies) {
        let mut interest = Interest::new(Map::open(64, 64).unwrap());
        for id in 0..40_000 {
            interest.insert(id.into(), Pos::new(id % 40, id / 40 % 40, 1), settings).unwrap();
        }
        assert_eq!(interest.update(), Err(InterestError::TooManyPairs { limit: 1 << 30 }));
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn four_million_entities_fit_and_one_more_does_not() {
    let mut interest = pile(4_000_000, Settings::new(0));
    let one_more =
        |interest: &mut Interest, id| interest.insert(id, Pos::new(0, 0, 1), Settings::new(0));
    assert_eq!(one_more(&mut interest, u64::MAX), Err(InterestError::TooManyEntities));
    interest.update().unwrap();
    // All are replaced, twice, while the leaves of those before are still to be read.
    for id in 0..8_000_000 {
        interest.remove(id).unwrap();
        one_more(&mut interest, id + 4_000_000).unwrap();
        if id % 4_000_000 == 3_999_999 {
            interest.update().unwrap();
            assert_eq!(
                (interest.inserted().len(), interest.removed().len()),
                (4_000_000, 4_000_000)
            );
        }
    }
}
