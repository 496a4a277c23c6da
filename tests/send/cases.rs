//! One promise at a time.

use layersim::send::{Costs, Delivery, Planner, SendError};
use layersim::{Interest, InterestError, Map, Pos, Settings};

const COSTS: Costs = Costs::new(10, 10, 4).with_packet(5);
/// The budget for one enter or update.
const ONE: u32 = 15;
const AMPLE: u32 = 1000;
const NOTHING: [[u64; 0]; 3] = [[]; 3];

/// Client 0 stands at the west end of a corridor, and sees 100 cells along it.
struct Corridor {
    interest: Interest,
    planner: Planner,
}

impl Corridor {
    /// The others stand at `places`, and have ids from 1.
    fn new(planner: Planner, budget: u32, delivery: Delivery, places: &[u16]) -> Self {
        let mut it = Self { interest: Interest::new(Map::open(128, 1).unwrap()), planner };
        it.interest.insert(0, Pos::new(0, 0, 1), Settings::new(100)).unwrap();
        it.planner.add_client(0, budget, delivery).unwrap();
        (1..).zip(places).for_each(|(id, &x)| it.put(id, x));
        it
    }

    fn reliable(budget: u32, places: &[u16]) -> Self {
        Self::new(Planner::new(COSTS), budget, Delivery::Reliable, places)
    }

    fn reported(places: &[u16]) -> Self {
        Self::new(Planner::new(COSTS), AMPLE, Delivery::Reported, places)
    }

    fn put(&mut self, id: u64, x: u16) {
        if self.interest.move_to(id, Pos::new(x, 0, 1)).is_err() {
            self.interest.insert(id, Pos::new(x, 0, 1), Settings::new(0)).unwrap();
        }
    }

    /// Marks `changed`, and gives the next packet's leaves, enters and updates.
    fn tick(&mut self, changed: &[u64]) -> [Vec<u64>; 3] {
        self.interest.update().unwrap();
        changed.iter().for_each(|&id| self.planner.mark(&self.interest, id).unwrap());
        self.planner.plan(&self.interest);
        let packet = self.planner.packet(0).unwrap();
        let lists = packet.map(|it| [it.leaves(), it.enters(), it.updates()].map(<[u64]>::to_vec));
        let mut lists = lists.unwrap_or_default();
        lists.iter_mut().for_each(|ids| ids.sort_unstable());
        lists
    }

    /// How many updates each of the first `N` gets, if all change on every tick.
    fn shares<const N: usize>(&mut self, ticks: usize) -> [usize; N] {
        let (all, mut counts) = (Vec::from_iter(1..=N as u64), [0; N]);
        for _ in 0..ticks {
            self.tick(&all)[2].iter().for_each(|&id| counts[id as usize - 1] += 1);
        }
        counts
    }
}

#[test]
fn priority_and_nearness_decide_the_order_and_the_shares() {
    let mut it = Corridor::reliable(ONE, &[40, 5, 40]);
    it.interest.set(3, Settings::new(0).with_priority(255)).unwrap();
    assert_eq!([(); 3].map(|()| it.tick(&[])[1][0]), [3, 2, 1]);
    let [far, near, boss] = it.shares(300);
    assert!(far > 5 && near > 4 * far && boss > near, "{far}, {near}, {boss}");
}

#[test]
fn the_least_urgent_does_not_starve() {
    let mut it = Corridor::reliable(ONE, &[100, 1, 1]);
    for (id, priority) in [(1, 1), (2, 255), (3, 255)] {
        it.interest.set(id, Settings::new(0).with_priority(priority)).unwrap();
    }
    assert!((0..1030).any(|_| it.tick(&[1, 2, 3])[1] == [1]));
}

#[test]
fn a_large_message_is_not_starved_by_a_stream_of_leaves() {
    let mut it = Corridor::reliable(35, &[100]);
    it.interest.set(1, Settings::new(0).with_priority(1)).unwrap();
    it.planner.set_costs(&it.interest, 1, 30, 30).unwrap();
    let waited = (2..1100).position(|id| {
        it.put(id, 1);
        if id > 2 {
            it.interest.remove(id - 1).unwrap();
        }
        it.tick(&[])[1] == [1]
    });
    assert!(waited.is_some_and(|ticks| ticks > 1000), "{waited:?}");
}

#[test]
fn leaves_go_first_and_say_who_was_removed() {
    let mut it = Corridor::reliable(AMPLE, &[1, 2, 3]);
    it.tick(&[]);
    it.planner.set_budget(0, ONE).unwrap();
    it.interest.remove(1).unwrap();
    it.put(2, 120);
    it.put(4, 1);
    assert_eq!(it.tick(&[3]), [vec![1, 2], vec![], vec![]]);
    let packet = it.planner.packet(0).unwrap().unwrap();
    assert_eq!((packet.removed(), packet.bytes(), packet.number()), (&[1][..], 13, 2));
}

#[test]
fn what_comes_and_goes_unsent_is_never_mentioned_and_changes_merge() {
    let mut it = Corridor::reliable(AMPLE, &[1]);
    it.tick(&[]);
    it.planner.set_budget(0, 0).unwrap();
    for x in [5, 6, 120] {
        it.put(2, x);
        assert_eq!(it.tick(&[1, 1, 2]), NOTHING);
    }
    it.planner.set_budget(0, AMPLE).unwrap();
    assert_eq!(it.tick(&[]), [vec![], vec![], vec![1]]);
    assert_eq!(it.tick(&[]), NOTHING);
}

#[test]
fn the_far_have_a_lower_rate_but_enter_at_once() {
    let planner = Planner::new(COSTS).with_far_rate(20, 4);
    let mut it = Corridor::new(planner, AMPLE, Delivery::Reliable, &[19, 20, 90]);
    assert_eq!(it.tick(&[])[1], [1, 2, 3]);
    assert_eq!(it.shares(40), [40, 10, 10]);
}

#[test]
fn what_was_lost_is_owed_again_unless_it_was_replaced() {
    let mut it = Corridor::reported(&[1, 2]);
    assert_eq!(it.tick(&[])[1], [1, 2]);
    it.planner.lost(0, 1).unwrap();
    assert_eq!(it.tick(&[])[1], [1, 2]);
    assert_eq!(it.tick(&[1, 2]), NOTHING, "the enters may yet be lost");
    it.planner.delivered(0, 2).unwrap();
    assert_eq!(it.tick(&[])[2], [1, 2]);
    assert_eq!(it.tick(&[1])[2], [1]);
    it.planner.lost(0, 4).unwrap();
    assert_eq!(it.tick(&[])[2], [2]);
    it.put(1, 120);
    assert_eq!(it.tick(&[])[0], [1]);
    it.planner.lost(0, 7).unwrap();
    assert_eq!(it.tick(&[]), [vec![1], vec![], vec![]]);
}

#[test]
fn a_lost_enter_needs_no_leave() {
    let mut it = Corridor::reported(&[1]);
    it.tick(&[]);
    it.interest.remove(1).unwrap();
    assert_eq!(it.tick(&[]), NOTHING);
    it.planner.lost(0, 1).unwrap();
    assert_eq!(it.tick(&[]), NOTHING);
}

#[test]
fn an_index_that_is_reused_between_two_plans_is_a_leave_and_an_enter() {
    let mut it = Corridor::reliable(AMPLE, &[1]);
    it.tick(&[]);
    let index = it.interest.handle(1).unwrap().index();
    it.interest.remove(1).unwrap();
    (0..2).for_each(|_| it.interest.update().unwrap());
    let heir = (2..10_000).find(|&id| {
        it.put(id, 1);
        it.interest.handle(id).unwrap().index() == index || it.interest.remove(id).is_err()
    });
    assert_eq!(it.tick(&[]), [vec![1], vec![heir.unwrap()], vec![]]);
    assert_eq!(it.planner.packet(0).unwrap().unwrap().removed(), [1]);
}

#[test]
fn a_client_whose_packet_is_never_reported_is_named_and_held() {
    let mut it = Corridor::reported(&[1]);
    (0..1025).for_each(|_| drop(it.tick(&[])));
    assert_eq!(it.planner.unanswered().count(), 0);
    it.put(2, 1);
    assert_eq!(it.tick(&[]), NOTHING);
    assert_eq!(Vec::from_iter(it.planner.unanswered()), [0]);
    it.planner.delivered(0, 1).unwrap();
    assert_eq!(it.tick(&[])[1], [2]);
}

#[test]
fn a_message_that_can_never_fit_is_refused() {
    let Corridor { mut interest, mut planner } = Corridor::reliable(50, &[1]);
    let never = |bytes, budget| Err(SendError::NeverFits { bytes, budget });
    assert_eq!(planner.add_client(1, 14, Delivery::Reliable), never(15, 14));
    assert_eq!(planner.set_costs(&interest, 1, 1, 46), never(51, 50));
    planner.set_costs(&interest, 1, 45, 1).unwrap();
    assert_eq!(planner.set_budget(0, 49), never(50, 49));
    interest.remove(1).unwrap();
    planner.plan(&interest);
    planner.set_budget(0, ONE).unwrap();
    planner.remove_client(0).unwrap();
    planner.set_costs(&interest, 0, u16::MAX, 1).unwrap();
}

#[test]
fn unknown_names_and_second_reports_are_refused() {
    let mut it = Corridor::reported(&[1]);
    it.planner.add_client(1, AMPLE, Delivery::Reliable).unwrap();
    it.tick(&[]);
    let Corridor { interest, mut planner } = it;
    planner.delivered(0, 1).unwrap();
    for (client, packet) in [(0, 1), (0, 2), (1, 1)] {
        assert_eq!(planner.lost(client, packet), Err(SendError::NotInFlight { client, packet }));
    }
    assert_eq!(planner.add_client(1, 99, Delivery::Reported), Err(SendError::DuplicateClient(1)));
    assert_eq!(planner.mark(&interest, 9), Err(InterestError::UnknownId(9).into()));
    let unknown = [planner.set_budget(9, 99), planner.remove_client(9), planner.delivered(9, 1)];
    for result in unknown.into_iter().chain([planner.packet(9).map(drop)]) {
        assert_eq!(result, Err(SendError::UnknownClient(9)));
    }
}
