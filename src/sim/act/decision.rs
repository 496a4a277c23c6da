//! What one decision may look at, and what it can come to.

use rustc_hash::FxHashSet;

use super::custom::{Registry, Running};
use super::journey::{Destination, Journey};
use crate::path::{Next, Routes, Step, Trail};
use crate::scenario::{Announcement, Goal, GroupId, Plan};
use crate::sim::dice::Dice;
use crate::sim::entity::{Actor, Pace, STEP_COST};
use crate::sim::grounds::Grounds;
use crate::sim::quotas::Quotas;
use crate::sim::senses::{AimedShot, Senses};
use crate::{Map, Pos};

const DIAGONAL_COST: i32 = 1414;

/// What every decision may look at.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Surroundings<'a> {
    pub plan: &'a Plan,
    pub map: &'a Map,
    pub senses: &'a Senses<'a>,
    pub routes: Routes<'a>,
    pub grounds: &'a Grounds,
    pub registry: &'a Registry,
    pub quotas: &'a Quotas,
    /// The unreachable goals that have been reported.
    pub reported: &'a FxHashSet<(GroupId, Pos)>,
    pub tick: u64,
    pub dice: Dice,
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    pub to: Pos,
    pub is_diagonal: bool,
}

impl From<Step> for Move {
    fn from(step: Step) -> Self {
        Self { to: step.to(), is_diagonal: step.is_diagonal() }
    }
}

impl Move {
    pub(super) fn cost(self) -> i32 {
        if self.is_diagonal { DIAGONAL_COST } else { STEP_COST }
    }
}

/// Why a step is taken, which matters only where cells are exclusive.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motive {
    /// It is this step or none.
    Script,
    /// Another would do, to let someone by.
    Whim,
    Travel(Destination),
}

/// One use of one step's credit.
pub(super) enum Act<'a> {
    Move(Move, Motive),
    Stand,
    /// Does nothing more in this tick, and saves no credit.
    Rest,
    /// Rests, unless someone needs its cell.
    Loiter,
    Cause(Effect<'a>),
    /// The behavior has ended. That takes no time.
    Done,
}

pub(in crate::sim) enum Effect<'a> {
    Shoot(AimedShot),
    Broadcast(Box<Announcement>),
    Despawn,
    Unreachable { goal: &'a Goal, from: Pos },
}

/// Each with the id of who caused it.
pub(super) type Effects<'a> = Vec<(u64, Effect<'a>)>;

impl<'a> Act<'a> {
    /// A step by a link or a portal, or else one spent standing.
    pub(super) fn straight(to: Option<Pos>, motive: Motive) -> Self {
        to.map_or(Self::Stand, |to| Self::Move(Move { to, is_diagonal: false }, motive))
    }

    /// Does it, whoever is in the way, and pays for it.
    #[inline]
    pub(super) fn perform(self, actor: &mut Actor<'_>, pace: &mut Pace, caused: &mut Effects<'a>) {
        pace.credit -= match self {
            Self::Move(step, _) => {
                actor.body.at = step.to;
                step.cost()
            }
            Self::Stand => STEP_COST,
            Self::Rest | Self::Loiter | Self::Done => pace.credit,
            Self::Cause(effect) => {
                let ends = matches!(effect, Effect::Despawn | Effect::Unreachable { .. });
                caused.push((actor.body.id, effect));
                if ends { pace.credit } else { STEP_COST }
            }
        };
    }
}

/// How far one behavior has come. All zeroes is its start.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::sim) struct Bookmark {
    /// Its place in a list, its rounds so far, or 1 once it has begun.
    pub count: u32,
    pub goal: Option<Pos>,
    /// The first tick after a wait or a limit.
    pub until: u64,
}

impl Bookmark {
    /// Whether this is the behavior's first decision.
    pub(super) fn begin(&mut self) -> bool {
        std::mem::replace(&mut self.count, 1) == 0
    }

    pub(super) fn advance(&mut self, inner: &mut [Self]) {
        self.count = self.count.saturating_add(1);
        inner.fill(Self::default());
    }
}

/// One decision in the making.
pub(super) struct Decision<'t, 'a, 'b> {
    pub around: &'t Surroundings<'a>,
    pub actor: &'t mut Actor<'b>,
    pub trail: &'t mut Trail,
    pub journey: &'t mut Option<Box<Journey>>,
    pub custom: &'t mut Option<Box<Running>>,
}

impl<'a> Decision<'_, 'a, '_> {
    /// The step towards a goal, or else why there is none.
    #[inline]
    pub(super) fn approach(&mut self, goal: Pos, within: u8) -> Result<Act<'a>, Halt> {
        let (at, destination) = (self.actor.body.at, Destination { at: goal, within });
        if destination.contains(at) {
            self.journey.take_if(|journey| !journey.is_all_way());
            return Err(Halt::Arrived);
        }
        match self.around.routes.next_step(at, goal, self.trail) {
            Next::Step(step) => Ok(Act::Move(step.into(), Motive::Travel(destination))),
            Next::Arrived | Next::Unreachable => Err(Halt::Unreachable),
        }
    }

    pub(super) fn stranded(&self, goal: &'a Goal) -> Act<'a> {
        if self.around.reported.contains(&(self.actor.role.group, goal.at)) {
            return Act::Rest;
        }
        Act::Cause(Effect::Unreachable { goal, from: self.actor.body.at })
    }
}

pub(super) enum Halt {
    Arrived,
    Unreachable,
}
