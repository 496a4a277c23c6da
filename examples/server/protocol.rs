//! What goes over the wire: a line of text a message.

use std::fmt;
use std::str::FromStr;

use layersim::Pos;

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

impl Message {
    /// What it takes on the wire.
    pub fn bytes(self) -> u16 {
        self.to_string().len() as u16 + 1
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Welcome(id) => write!(f, "welcome {id}"),
            Self::Enter(id, at) => write!(f, "enter {id} {} {} {}", at.x, at.y, at.layer),
            Self::Move(id, at) => write!(f, "move {id} {} {} {}", at.x, at.y, at.layer),
            Self::Leave(id) => write!(f, "leave {id}"),
            Self::Gone(id) => write!(f, "gone {id}"),
            Self::Tick(tick) => write!(f, "tick {tick}"),
        }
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
