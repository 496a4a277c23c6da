//! One route by A* over jump points (Harabor and Grastien, 2011), with runs read from bit planes.
//!
//! A jump skips every route that an equally short one precedes in the order of headings, so the
//! first route in that order survives. Each node keeps the first of its equally short ways in,
//! and nodes with one estimate are expanded nearest the start first, so that all those ways are
//! known by then. Where a jump pauses therefore changes the work, never the route.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::pocket::Pocket;
use super::route::Leg;
use super::step::{Heading, STRAIGHT, for_each_step};
use super::terrain::Terrain;
use super::tile::{self, IRREGULAR};
use super::wires::Estimate;
use crate::map::Pos;

/// After this many nodes it is worth asking whether the goal is walled in.
const SUSPICIOUS: u64 = 2048;
/// A sweep pauses once it has strayed this far from the best estimate.
const STRAY: u64 = 8 * STRAIGHT as u64;
/// The time of one expanded node, in cells of a field.
pub(super) const NODE_WORK: u64 = 10;
/// A thread keeps its buffers up to this many nodes.
const KEPT_NODES: usize = 1 << 17;

pub(super) enum Outcome {
    Found,
    /// With the pocket round one end, if that is what showed it.
    Unreachable(Option<Pocket>),
    GaveUp,
}

/// Looks for the route to a walkable goal, and puts it in `legs`, last first. Also gives the work
/// that it took, in cells of a field.
pub(super) fn search(
    terrain: Terrain,
    (from, goal): (Pos, Pos),
    most_nodes: u64,
    legs: &mut Vec<Leg>,
) -> (Outcome, u64) {
    thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());
    BUFFERS.with_borrow_mut(|buffers| {
        let estimate = terrain.wires().estimate(goal);
        let mut search = Search { terrain, goal, estimate, buffers, expanded: 0, swept: 0 };
        let outcome = search.run(from, most_nodes, legs);
        let work = search.expanded * NODE_WORK + search.swept;
        buffers.clear();
        (outcome, work)
    })
}

/// The steps from a node to its successor, packed so that earlier routes compare as less: a first
/// heading, how many steps the sweep took in it before turning (or a portal's rank), and the
/// heading of arrival.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Jump(u32);

impl Jump {
    /// In place of the heading of arrival, where that rules out no way onwards.
    const ANYHOW: Heading = Heading(15);

    fn straight(heading: Heading) -> Self {
        Self::sweep(heading, 0, heading)
    }

    fn sweep(first: Heading, count: u16, arrival: Heading) -> Self {
        Self(u32::from(first.0) << 28 | u32::from(!count) << 4 | u32::from(arrival.0))
    }

    fn single(heading: Heading, rank: u32) -> Self {
        Self(u32::from(heading.0) << 28 | rank << 4 | u32::from(Self::ANYHOW.0))
    }

    fn first(self) -> Heading {
        Heading((self.0 >> 28) as u8)
    }

    fn arrival(self) -> Heading {
        Heading(self.0 as u8 & 15)
    }

    fn turns_after(self) -> Option<u16> {
        (![Self::ANYHOW, self.first()].contains(&self.arrival())).then_some(!(self.0 >> 4) as u16)
    }
}

#[derive(Clone, Copy)]
struct Node {
    cost: u64,
    parent: u32,
    jump: Jump,
    at: Pos,
    expanded: bool,
}

#[derive(Default)]
struct Buffers {
    nodes: Vec<Node>,
    numbers: FxHashMap<u64, u32>,
    /// The estimated total, the cost so far and the node's number, from the top bits down.
    open: BinaryHeap<Reverse<u128>>,
}

impl Buffers {
    fn clear(&mut self) {
        if self.nodes.len() > KEPT_NODES {
            *self = Self::default();
        } else if self.nodes.len() * 256 < self.numbers.capacity() {
            // A short search does not pay for wiping the table of a long one.
            for node in &self.nodes {
                self.numbers.remove(&key(node.at));
            }
        } else {
            self.numbers.clear();
        }
        self.nodes.clear();
        self.open.clear();
    }

    /// Whether the first of two equally short ways to a cell, each a node and a jump from it,
    /// comes earlier in the order of headings. Their last common node decides.
    fn precedes(&self, mut ours: (u32, Jump), mut theirs: (u32, Jump)) -> bool {
        while ours.0 != theirs.0 {
            let (a, b) = (&self.nodes[ours.0 as usize], &self.nodes[theirs.0 as usize]);
            if a.cost > b.cost {
                ours = (a.parent, a.jump);
            } else {
                theirs = (b.parent, b.jump);
            }
        }
        ours.1 < theirs.1
    }
}

/// Whether other routes may turn into a sweep to the north or south at a cell with these exits.
/// Pausing there lets them merge, or each would sweep the rest of a long street for itself.
#[inline]
fn joinable(heading: Heading, exits: u8) -> bool {
    let open = |dx, dy| exits & Heading::towards(dx, dy).bit() != 0;
    let dy = heading.offset().1.into();
    !heading.is_diagonal() && open(0, dy) && [-1, 1].iter().any(|&dx| open(dx, 0) && !open(dx, dy))
}

fn key(at: Pos) -> u64 {
    u64::from(at.x) | u64::from(at.y) << 16 | u64::from(at.layer) << 32
}

struct Search<'a> {
    terrain: Terrain<'a>,
    goal: Pos,
    estimate: Estimate<'a>,
    buffers: &'a mut Buffers,
    expanded: u64,
    swept: u64,
}

impl Search<'_> {
    fn run(&mut self, from: Pos, most_nodes: u64, legs: &mut Vec<Leg>) -> Outcome {
        self.offer(from, 0, 0, Jump::single(Heading::PORTAL, 0));
        while let Some(Reverse(entry)) = self.buffers.open.pop() {
            let node = &mut self.buffers.nodes[entry as u32 as usize];
            if std::mem::replace(&mut node.expanded, true) {
                continue;
            }
            let node = *node;
            if node.at == self.goal {
                self.trace(entry as u32, legs);
                return Outcome::Found;
            }
            self.expanded += 1;
            if self.expanded > most_nodes {
                return Outcome::GaveUp;
            }
            if self.expanded == SUSPICIOUS
                && let Some(pocket) = Pocket::around_goal(self.terrain, from, self.goal)
            {
                return Outcome::Unreachable(Some(pocket));
            }
            self.expand(entry as u32, node);
        }
        Outcome::Unreachable(None)
    }

    fn expand(&mut self, number: u32, node: Node) {
        let exits = self.terrain.exits(node.at);
        // Only the start can have no exits: it may be a closed door, which one can step out of.
        if exits == IRREGULAR || exits == 0 {
            let mut rank = 0;
            return for_each_step(self.terrain.map, node.at, |step| {
                let cost = node.cost + u64::from(step.heading.cost());
                self.offer(step.to, cost, number, Jump::single(step.heading, rank));
                rank += 1;
            });
        }
        for heading in Heading::each(exits & self.onward(node.jump.arrival(), exits)) {
            if let Some(sides) = self.sides(heading) {
                self.sweep(number, node, heading, sides);
            } else if let Some(count) = self.scan(node.at, heading) {
                let cost = node.cost + u64::from(count) * u64::from(STRAIGHT);
                self.offer(heading.advance(node.at, count), cost, number, Jump::straight(heading));
            }
        }
    }

    /// For a heading that sweeps, the two in which a route may turn off it at any cell.
    #[inline]
    fn sides(&self, heading: Heading) -> Option<[Heading; 2]> {
        let (dx, dy) = heading.offset();
        if heading.is_diagonal() {
            Some([Heading::towards(0, dy.into()), Heading::towards(dx.into(), 0)])
        } else {
            (dx == 0 && !self.terrain.map.diagonal()).then_some([Heading::EAST, Heading::WEST])
        }
    }

    /// The headings in which a first route can go on from a plain cell.
    #[inline]
    fn onward(&self, arrival: Heading, exits: u8) -> u8 {
        if arrival == Jump::ANYHOW {
            return self.terrain.allowed();
        }
        if let Some([one, other]) = self.sides(arrival) {
            return arrival.bit() | one.bit() | other.bit();
        }
        let (dx, dy) = (i32::from(arrival.offset().0), i32::from(arrival.offset().1));
        let mut onward = arrival.bit();
        for (x, y) in [(dy, dx), (-dy, -dx)] {
            // With the cell behind this side open, the turn would have come a step sooner.
            if exits & Heading::towards(x - dx, y - dy).bit() == 0 {
                onward |= Heading::towards(x, y).bit() | Heading::towards(x + dx, y + dy).bit();
            }
        }
        onward & self.terrain.allowed()
    }

    /// Goes cell by cell in `heading`, scanning to both `sides` from each.
    fn sweep(&mut self, number: u32, node: Node, heading: Heading, sides: [Heading; 2]) {
        let (mut at, mut cost) = (node.at, node.cost);
        let pause = cost + self.estimate.at(at) + STRAY;
        for count in 1.. {
            at = heading.advance(at, 1);
            cost += u64::from(heading.cost());
            self.swept += 1;
            let exits = self.terrain.exits(at);
            if at == self.goal
                || exits == IRREGULAR
                || joinable(heading, exits)
                || cost + self.estimate.at(at) > pause
            {
                return self.offer(at, cost, number, Jump::sweep(heading, count, heading));
            }
            for side in sides {
                if exits & side.bit() != 0
                    && let Some(run) = self.scan(at, side)
                {
                    let cost = cost + u64::from(run) * u64::from(STRAIGHT);
                    let jump = Jump::sweep(heading, count, side);
                    self.offer(side.advance(at, run), cost, number, jump);
                }
            }
            if exits & heading.bit() == 0 {
                return;
            }
        }
    }

    /// How many steps in a straight `heading` lead to a cell that matters, if any does.
    #[inline]
    fn scan(&self, from: Pos, heading: Heading) -> Option<u16> {
        let to_goal = from.x.abs_diff(self.goal.x) + from.y.abs_diff(self.goal.y);
        let goal_ahead = heading.advance(from, to_goal) == self.goal;
        // A search that has done little does not look across a whole open map.
        let reach = u64::from(to_goal) + 128 + self.expanded;
        let mut count = 1;
        loop {
            let at = heading.advance(from, count);
            let tile = self.terrain.tile(at)?;
            let run = tile.run(at, heading);
            let (Ok(more) | Err(more)) = run;
            count += more;
            if goal_ahead && count >= to_goal {
                return Some(to_goal);
            } else if run.is_ok() {
                return (tile.exits[tile::index(heading.advance(at, more))] != 0).then_some(count);
            } else if u64::from(count) > reach {
                return Some(count - 1);
            }
        }
    }

    #[inline]
    fn offer(&mut self, at: Pos, cost: u64, parent: u32, jump: Jump) {
        let buffers = &mut *self.buffers;
        let node = Node { cost, parent, jump, at, expanded: false };
        let number = match buffers.numbers.entry(key(at)) {
            Entry::Vacant(entry) => {
                buffers.nodes.push(node);
                *entry.insert(buffers.nodes.len() as u32 - 1)
            }
            Entry::Occupied(entry) => {
                let number = *entry.get();
                let known = buffers.nodes[number as usize];
                let earlier = || buffers.precedes((parent, jump), (known.parent, known.jump));
                if cost < known.cost || cost == known.cost && earlier() {
                    buffers.nodes[number as usize] = node;
                }
                if cost >= known.cost {
                    return;
                }
                number
            }
        };
        let total = u128::from(cost + self.estimate.at(at));
        buffers.open.push(Reverse(total << 80 | u128::from(cost) << 32 | u128::from(number)));
    }

    fn trace(&self, mut number: u32, legs: &mut Vec<Leg>) {
        legs.clear();
        while number != 0 {
            let Node { at, jump, parent, .. } = self.buffers.nodes[number as usize];
            let mut end = at;
            if let Some(count) = jump.turns_after() {
                legs.push(Leg { end, heading: jump.arrival() });
                end = jump.first().advance(self.buffers.nodes[parent as usize].at, count);
            }
            legs.push(Leg { end, heading: jump.first() });
            number = parent;
        }
    }
}
