//! What goes over the wire: a line of text a message. Spaces fill each kind of line to one size,
//! as a binary protocol would have it, so that what a send costs is known exactly.

use std::fmt;
use std::str::FromStr;

use layersim::Pos;

/// Ids up to this one fit the sizes.
pub const LAST_ID: u64 = 99_999;
/// The bytes of an `enter` line, with its end.
pub const ENTER_BYTES: u16 = 20;
/// Of a `move` line.
pub const MOVE_BYTES: u16 = 19;
/// Of a `leave` or `gone` line.
pub const LEAVE_BYTES: u16 = 12;
/// Of a `tick` line, for the first 15 years.
pub const TICK_BYTES: u16 = 16;

/// From the server to a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    /// The first message: the client's own id.
    Welcome(u64),
    /// This entity has come into the client's set.
    Enter(u64, Pos),
    /// This entity is still in the set, and has moved since the client last heard of it.
    Move(u64, Pos),
    /// This entity is out of sight.
    Leave(u64),
    /// This entity has left the game.
    Gone(u64),
    /// That was all of this tick.
    Tick(u64),
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |at: &Pos| format!("{} {} {}", at.x, at.y, at.layer);
        let (line, bytes) = match self {
            Self::Welcome(id) => return write!(f, "welcome {id}"),
            Self::Enter(id, at) => (format!("enter {id} {}", place(at)), ENTER_BYTES),
            Self::Move(id, at) => (format!("move {id} {}", place(at)), MOVE_BYTES),
            Self::Leave(id) => (format!("leave {id}"), LEAVE_BYTES),
            Self::Gone(id) => (format!("gone {id}"), LEAVE_BYTES),
            Self::Tick(tick) => (format!("tick {tick}"), TICK_BYTES),
        };
        write!(f, "{line:0$}", usize::from(bytes) - 1)
    }
}

impl FromStr for Message {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        Ok(match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["welcome", id] => Self::Welcome(id.parse()?),
            [kind @ ("enter" | "move"), id, x, y, layer] => {
                let (id, at) = (id.parse()?, Pos::new(x.parse()?, y.parse()?, layer.parse()?));
                if kind == "enter" { Self::Enter(id, at) } else { Self::Move(id, at) }
            }
            ["leave", id] => Self::Leave(id.parse()?),
            ["gone", id] => Self::Gone(id.parse()?),
            ["tick", tick] => Self::Tick(tick.parse()?),
            _ => return Err(format!("unknown message {line:?}").into()),
        })
    }
}

/// From a client to the server: how hard to run east and south, each from -1 to 1.
pub struct Steer(pub [f64; 2]);

impl Steer {
    /// `None` for any other line.
    pub fn parse(line: &str) -> Option<Self> {
        let ["steer", east, south] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let effort = |text: &str| text.parse().ok().filter(|value| (-1.0..=1.0).contains(value));
        Some(Self([effort(east)?, effort(south)?]))
    }
}

impl fmt::Display for Steer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "steer {} {}", self.0[0], self.0[1])
    }
}
