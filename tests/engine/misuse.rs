//! The contract: misuse is a typed error that changes nothing.

use layersim::{Edit, Interest, InterestError, Leave, Map, MapError, Pos, Settings};

const HERE: Pos = Pos::new(1, 1, 1);
const SIGHTED: Settings = Settings::new(5);

fn two_who_see_each_other() -> Interest {
    let mut interest = Interest::new(Map::open(8, 8).unwrap());
    interest.insert(1, HERE, SIGHTED).unwrap();
    interest.insert(2, Pos::new(2, 2, 1), SIGHTED).unwrap();
    interest.update().unwrap();
    interest
}

#[test]
fn refused_requests_leave_no_trace() {
    let mut interest = two_who_see_each_other();
    let (off, far_ahead) = (Pos::new(8, 0, 1), SIGHTED.with_lookahead(4));
    let off_map = Err(MapError::OffMap { at: off, width: 8, height: 8 }.into());
    assert_eq!(interest.insert(1, Pos::new(7, 7, 1), SIGHTED), Err(InterestError::DuplicateId(1)));
    assert_eq!(interest.insert(3, off, SIGHTED).map(drop), off_map);
    assert_eq!(interest.insert(3, HERE, far_ahead), Err(InterestError::Lookahead(4)));
    assert_eq!(interest.move_to(1, off), off_map);
    assert_eq!(
        interest.move_to(1, Pos::new(0, 0, 0)),
        Err(MapError::LayerZero(Pos::new(0, 0, 0)).into())
    );
    assert_eq!(interest.set(1, far_ahead), Err(InterestError::Lookahead(4)));
    for refused in [
        interest.move_to(3, HERE),
        interest.set(3, SIGHTED),
        interest.remove(3),
        interest.why(1, 3).map(drop),
    ] {
        assert_eq!(refused, Err(InterestError::UnknownId(3)));
    }
    let refused = interest.edit(Edit::Door { at: HERE, open: false });
    assert!(matches!(refused, Err(InterestError::Map(MapError::NotADoor { .. }))));

    interest.update().unwrap();
    let totals = interest.totals();
    assert_eq!((interest.len(), totals.pairs, totals.enters, totals.leaves), (2, 2, 0, 0));
    assert_eq!((interest.position(1), interest.settings(1)), (Some(HERE), Some(SIGHTED)));
    assert_eq!(interest.moved().len() + interest.inserted().len(), 0);
}

#[test]
fn an_id_removed_and_inserted_again_leaves_and_enters() {
    let mut interest = two_who_see_each_other();
    let old = interest.handle(2).unwrap();
    interest.remove(2).unwrap();
    let new = interest.insert(2, Pos::new(2, 2, 1), SIGHTED).unwrap();
    assert_eq!(interest.view(2).unwrap().handle(), old, "results are those of the last update");
    interest.update().unwrap();
    let view = interest.view(1).unwrap();
    assert_eq!(Vec::from_iter(view.leaves()), [(2, Leave::Removed)]);
    assert_eq!(Vec::from_iter(view.entered()), [2]);
    assert_eq!(
        [view.left(), view.entered()].map(|it| Vec::from_iter(it.handles())),
        [[old], [new]]
    );
    assert_ne!(old.index(), new.index());
    assert_eq!(interest.id(old), Some(2));
    assert_eq!(Vec::from_iter(interest.view(2).unwrap().entered()), [1]);
}

#[test]
fn a_stale_handle_never_reaches_the_entity_that_took_its_index() {
    let mut interest = two_who_see_each_other();
    let stale = interest.handle(2).unwrap();
    interest.remove(stale).unwrap();
    let (mut reuses, mut highest) = (0, 0);
    for id in 10..6000 {
        let handle = interest.insert(id, HERE, SIGHTED).unwrap();
        reuses += usize::from(handle.index() == stale.index());
        highest = highest.max(handle.index());
        assert_eq!(interest.remove(stale), Err(InterestError::StaleHandle));
        // A third of them come and go unseen.
        if id % 3 != 0 {
            interest.update().unwrap();
            assert_eq!(Vec::from_iter(interest.view(1).unwrap().sees()), [id]);
            assert_eq!(Vec::from_iter(interest.view(1).unwrap().entered()), [id]);
            assert!(interest.view(stale).is_none());
        }
        interest.remove(id).unwrap();
    }
    assert!(reuses > 1 && highest < 2100, "{reuses} reuses, indexes up to {highest}");
    assert_eq!(interest.id(stale), None);
}

#[test]
fn an_empty_world_has_empty_results() {
    let mut interest = Interest::new(Map::new(1, 1).unwrap());
    assert!(interest.view(0).is_none() && interest.watchers(0).is_none());
    interest.update().unwrap();
    assert_eq!((interest.views().count(), interest.totals()), (0, Default::default()));
}
