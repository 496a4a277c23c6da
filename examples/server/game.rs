//! The tick: take in clients and their commands, update, and tell each what it may know.

use std::collections::{BTreeMap, HashSet};
use std::net::{Ipv4Addr, TcpListener};

use layersim::place::{Placement, Transform};
#[cfg(feature = "record")]
use layersim::record::Recorder;
use layersim::{Interest, Leave, Pos, Settings};

use super::connection::Connection;
pub use super::connection::Farewell;
use super::protocol::{Message, Steer};
use super::{Result, level};

/// How far a player sees, in cells.
pub const RANGE: u8 = 14;
const CELL_METRES: f64 = 0.5;
const METRES_A_TICK: f64 = 0.4;
const MOST_PLAYERS: usize = 500;

struct Player {
    connection: Connection,
    /// In metres from the middle of the level.
    point: [f64; 2],
    steer: Steer,
}

/// The whole server.
pub struct Game {
    listener: TcpListener,
    interest: Interest,
    metres: Transform,
    players: BTreeMap<u64, Player>,
    last_id: u64,
    #[cfg(feature = "record")]
    recorder: Option<Recorder>,
}

impl Game {
    /// Opens the game on a loopback port; 0 takes any free one.
    pub fn listen(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|cause| format!("cannot listen on port {port}: {cause}"))?;
        listener.set_nonblocking(true)?;
        let corner = -f64::from(level::SIDE) * CELL_METRES / 2.0;
        Ok(Self {
            listener,
            interest: Interest::new(level::build()?),
            metres: Transform::new([corner, corner], CELL_METRES)?,
            players: BTreeMap::new(),
            last_id: 0,
            #[cfg(feature = "record")]
            recorder: None,
        })
    }

    /// The port that it listens on.
    pub fn port(&self) -> Result<u16> {
        Ok(self.listener.local_addr()?.port())
    }

    /// Who sees whom, as of the last tick.
    pub fn interest(&self) -> &Interest {
        &self.interest
    }

    /// Runs one tick without waiting for anyone, and lists the clients that it dropped.
    pub fn tick(&mut self, tick: u64) -> Result<Vec<(u64, Farewell)>> {
        let mut dropped = Vec::new();
        self.admit()?;
        self.take_commands(&mut dropped)?;
        self.interest.update()?;
        #[cfg(feature = "record")]
        if let Some(recorder) = &mut self.recorder {
            recorder.record(tick, &self.interest)?;
        }
        self.tell_players(tick, &mut dropped)?;
        Ok(dropped)
    }

    fn admit(&mut self) -> Result<()> {
        // A client that fails to connect is no reason to stop the game, and nor is a flood of them.
        for socket in self.listener.incoming().map_while(std::io::Result::ok).take(64) {
            let Ok(mut connection) = Connection::new(socket) else { continue };
            if self.players.len() == MOST_PLAYERS {
                continue;
            }
            self.last_id += 1;
            let id = self.last_id;
            let point = self.metres.center(Pos::new(12 + (id % 8) as u16, (id * 7 % 32) as u16, 1));
            let at = self.metres.locate(self.interest.map(), point, 1)?;
            self.interest.insert(id, at, Settings::new(RANGE))?;
            connection.queue(Message::Welcome(id));
            self.players.insert(id, Player { connection, point, steer: Steer([0.0; 2]) });
        }
        Ok(())
    }

    fn take_commands(&mut self, dropped: &mut Vec<(u64, Farewell)>) -> Result<()> {
        for (&id, player) in &mut self.players {
            match player.connection.receive() {
                Ok(Some(steer)) => player.steer = steer,
                Ok(None) => {}
                Err(cause) => dropped.push((id, cause)),
            }
            let last = self.interest.position(id).ok_or("a player has no entity")?;
            let point =
                [0, 1].map(|axis| player.point[axis] + player.steer.0[axis] * METRES_A_TICK);
            // Whoever runs into a wall, off the bridge or off the map stays where they are.
            if let Ok(Placement::Walked(at)) = self.metres.follow(self.interest.map(), last, point)
            {
                player.point = point;
                self.interest.move_to(id, at)?;
            }
        }
        self.remove(dropped)
    }

    fn tell_players(&mut self, tick: u64, dropped: &mut Vec<(u64, Farewell)>) -> Result<()> {
        let interest = &self.interest;
        let moved: HashSet<u64> = interest.moved().collect();
        let position = |id: u64| interest.position(id).ok_or("a seen entity has no position");
        for (&id, Player { connection, .. }) in &mut self.players {
            let view = interest.view(id).ok_or("a player has no view")?;
            for (other, why) in view.leaves() {
                let message = if why == Leave::Removed { Message::Gone } else { Message::Leave };
                connection.queue(message(other));
            }
            let entered: HashSet<u64> = view.entered().collect();
            for other in view.sees() {
                if entered.contains(&other) {
                    connection.queue(Message::Enter(other, position(other)?));
                } else if moved.contains(&other) {
                    connection.queue(Message::Move(other, position(other)?));
                }
            }
            connection.queue(Message::Tick(tick));
            dropped.extend(connection.flush().err().map(|cause| (id, cause)));
        }
        self.remove(dropped)
    }

    /// The others hear of it with the next update.
    fn remove(&mut self, dropped: &[(u64, Farewell)]) -> Result<()> {
        for (id, _) in dropped {
            if self.players.remove(id).is_some() {
                self.interest.remove(*id)?;
            }
        }
        Ok(())
    }

    /// Records every tick from now on, for `layersim replay`, `why` and `view`.
    pub fn record_to(&mut self, file: &str) -> Result<()> {
        #[cfg(feature = "record")]
        {
            self.recorder = Some(Recorder::builder().compact(true).create(file)?);
            Ok(())
        }
        #[cfg(not(feature = "record"))]
        Err(format!("recording to {file} needs the feature `record`").into())
    }

    /// Finishes the recording, and closes every connection.
    pub fn finish(self) -> Result<()> {
        #[cfg(feature = "record")]
        if let Some(recorder) = self.recorder {
            recorder.finish()?;
        }
        Ok(())
    }
}
