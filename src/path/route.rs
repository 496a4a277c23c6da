//! A whole route, stored as its straight legs.

use std::f64::consts::SQRT_2;

use super::step::{Heading, Step};
use crate::map::Pos;

/// Equal steps in a row. Only the last may change layer, and a portal is a leg of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub(super) end: Pos,
    pub(super) heading: Heading,
}

impl Leg {
    /// The step from `at`, which is on this leg and not its end.
    #[inline]
    pub(super) fn step(self, at: Pos) -> Step {
        let level = Step::level(at, self.heading);
        let last = self.heading == Heading::PORTAL || level.to.on_layer(self.end.layer) == self.end;
        if last { Step { to: self.end, ..level } } else { level }
    }

    /// The number of steps from `at` to the end.
    pub(super) fn count(self, at: Pos) -> u64 {
        let span = at.x.abs_diff(self.end.x).max(at.y.abs_diff(self.end.y));
        if self.heading == Heading::PORTAL { 1 } else { span.into() }
    }
}

/// Each leg with its start, for legs that are stored last first.
pub(super) fn walk(from: Pos, legs: &[Leg]) -> impl Iterator<Item = (Pos, Leg)> {
    legs.iter().rev().scan(from, |at, &leg| Some((std::mem::replace(at, leg.end), leg)))
}

/// A shortest route, from [`Routes::route`](super::Routes::route).
#[derive(Clone, Debug)]
pub struct Route {
    pub(super) from: Pos,
    /// The last leg first.
    pub(super) legs: Vec<Leg>,
}

impl Route {
    /// Its length: √2 for each diagonal, and 1 for every other step.
    pub fn length(&self) -> f64 {
        let mut counts = [0, 0];
        for (start, leg) in walk(self.from, &self.legs) {
            counts[usize::from(leg.heading.is_diagonal())] += leg.count(start);
        }
        counts[0] as f64 + counts[1] as f64 * SQRT_2
    }

    /// Its steps in order. There are none if it starts at its goal.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        walk(self.from, &self.legs).flat_map(|(start, leg)| {
            let next = move |step: &Step| (step.to != leg.end).then(|| leg.step(step.to));
            std::iter::successors(Some(leg.step(start)), next)
        })
    }

    /// Every cell on it in order, both ends included.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        std::iter::once(self.from).chain(self.steps().map(Step::to))
    }
}
