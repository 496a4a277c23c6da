//! What happens in a tick besides moves and sets, as plain data.

use crate::map::Pos;

/// One projectile in one tick of its flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shot {
    /// The projectile's number, the same in each tick of its flight. It is no entity's id.
    pub id: u64,
    /// The tick on which it was fired, which is the first of its flight.
    pub fired: u64,
    /// Who fired it.
    pub shooter: u64,
    /// Whom it was aimed at, if not at a cell.
    pub target: Option<u64>,
    /// Where it was fired from.
    pub from: Pos,
    /// The cell that it was aimed at.
    pub to: Pos,
    /// Where it is at the end of the tick, or the cell in which it ended.
    pub at: Pos,
    /// Whether it has ended, and how.
    pub outcome: ShotOutcome,
}

/// What became of a projectile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShotOutcome {
    /// It goes on in the next tick.
    Flying,
    /// It hit the entity with this id.
    Hit(u64),
    /// It reached its end and hit nobody.
    Miss,
    /// A cell stopped it.
    Blocked,
}

/// An announcement, with everyone whom it reached.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Broadcast {
    /// Who made it.
    pub sender: u64,
    /// Where the sender stood.
    pub at: Pos,
    /// What was announced.
    pub message: String,
    /// The channel that carried it, or `None` if it went to the sender's watchers.
    pub channel: Option<String>,
    /// Whom it reached, in ascending order.
    pub recipients: Vec<u64>,
}

/// An expectation that did not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// Where the expectation is written, as `file:line:column`.
    pub place: String,
    /// What is so instead, and why.
    pub message: String,
}
