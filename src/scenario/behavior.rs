//! A behavior once it has been checked.

use std::ops::RangeInclusive;

use super::ids::{GroupId, RegionId, ShootId};
use super::origin::Origin;
use crate::{Channel, Direction, Pos};

#[derive(Clone, Debug)]
pub(crate) enum Behavior {
    Idle,
    Wander,
    Despawn,
    Walk(Vec<WalkStep>),
    Goto {
        goal: Goal,
        within: u8,
    },
    /// Goes from stop to stop for ever.
    Tour {
        stops: Stops,
        within: u8,
        pause: RangeInclusive<u32>,
    },
    Follow {
        group: GroupId,
        within: u8,
        otherwise: Box<Behavior>,
    },
    Flee {
        group: GroupId,
        otherwise: Box<Behavior>,
    },
    Wait(RangeInclusive<u32>),
    Shoot(ShootId),
    Broadcast(Announcement),
    Sequence(Vec<Behavior>),
    Repeat {
        times: Option<u32>,
        body: Box<Behavior>,
    },
    /// Ends `body` early.
    Limit {
        ticks: Option<u32>,
        until_sees: Option<GroupId>,
        body: Box<Behavior>,
    },
    Custom(Custom),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum WalkStep {
    Step(Direction),
    Up,
    Down,
    Wait,
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub at: Pos,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Stops {
    InTurn(Vec<Goal>),
    /// With the running sum of their weights, which are not 0.
    Weighted(Vec<Goal>, Vec<u64>),
    Random(RegionId),
}

#[derive(Clone, Debug)]
pub(crate) struct Custom {
    pub name: String,
    pub state: serde_json::Value,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) struct Announcement {
    pub message: String,
    /// The radius and channel, if it is not for the watchers.
    pub reach: Option<(u8, Channel)>,
}

impl Behavior {
    fn children(&self) -> &[Behavior] {
        match self {
            Self::Sequence(parts) => parts,
            Self::Follow { otherwise: child, .. }
            | Self::Flee { otherwise: child, .. }
            | Self::Repeat { body: child, .. }
            | Self::Limit { body: child, .. } => std::slice::from_ref(child),
            _ => &[],
        }
    }

    /// The length of the longest chain of behaviors within each other.
    pub(crate) fn depth(&self) -> usize {
        1 + self.children().iter().map(Self::depth).max().unwrap_or(0)
    }

    /// This behavior and all within it, in the order in which they are written.
    pub(crate) fn parts(&self) -> Vec<&Behavior> {
        std::iter::once(self).chain(self.children().iter().flat_map(Self::parts)).collect()
    }

    /// The cells that it names as places to go, each with how near is near enough.
    pub(crate) fn goals(&self) -> impl Iterator<Item = (&Goal, u8)> {
        self.parts().into_iter().flat_map(|part| {
            let (goals, within) = match part {
                Self::Goto { goal, within } => (std::slice::from_ref(goal), *within),
                Self::Tour {
                    stops: Stops::InTurn(goals) | Stops::Weighted(goals, _),
                    within,
                    ..
                } => (&goals[..], *within),
                _ => (&[][..], 0),
            };
            goals.iter().map(move |goal| (goal, within))
        })
    }
}
