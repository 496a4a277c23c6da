//! `move_many` against the same moves made one by one.

use layersim::{Interest, InterestError, Map, Pos, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const ENTITIES: u64 = 17_000;
/// Enough to be shared out among threads. Most entities are named more than once.
const MOVES: usize = 40_000;

fn world(threads: usize) -> Interest {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut interest = Interest::new(Map::open(256, 256).unwrap()).with_pool(pool.into());
    for id in 0..ENTITIES {
        let range = if id % 200 == 0 { 6 } else { 0 };
        interest
            .insert(id, Pos::new(id as u16 % 256, id as u16 / 256, 1), Settings::new(range))
            .unwrap();
    }
    interest.update().unwrap();
    interest
}

fn moves() -> (Vec<u64>, Vec<Pos>) {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let one = |_| {
        let (x, y): (u8, u8) = dice.random();
        (dice.random_range(0..ENTITIES), Pos::new(x.into(), y.into(), 1))
    };
    (0..MOVES).map(one).unzip()
}

fn outcome(mut interest: Interest) -> impl PartialEq {
    interest.update().unwrap();
    interest.validate();
    let places = Vec::from_iter((0..ENTITIES).map(|id| interest.position(id)));
    let (moved, totals) = (Vec::from_iter(interest.moved()), interest.totals());
    // The counts of the regions would overflow here if they had missed a move.
    (0..ENTITIES).for_each(|id| interest.remove(id).unwrap());
    (places, moved, totals)
}

#[test]
fn the_last_move_of_each_entity_counts_on_any_number_of_threads() {
    let ((who, to), mut singly) = (moves(), world(1));
    who.iter().zip(&to).for_each(|(&id, &pos)| singly.move_to(id, pos).unwrap());
    let expected = outcome(singly);
    for threads in [1, 4] {
        let mut interest = world(threads);
        interest.move_many(&who, &to).unwrap();
        assert!(outcome(interest) == expected, "{threads} threads");
    }
}

#[test]
fn the_first_bad_move_is_reported_and_none_is_made() {
    let (mut who, mut to) = moves();
    (who[20_000], to[39_000]) = (ENTITIES, Pos::new(256, 0, 1));
    for threads in [1, 4] {
        let mut interest = world(threads);
        assert_eq!(interest.move_many(&who, &to), Err(InterestError::UnknownId(ENTITIES)));
        let unequal = InterestError::UnequalLists { entities: 1, positions: 2 };
        assert_eq!(interest.move_many(&who[..1], &to[..2]), Err(unequal));
        interest.update().unwrap();
        assert_eq!(interest.moved().len(), 0);
    }
}
