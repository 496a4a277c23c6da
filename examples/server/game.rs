//! The tick: take in clients and their commands, update, and tell each what it may know.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};

use layersim::place::{Placement, Transform};
#[cfg(feature = "record")]
use layersim::record::Recorder;
use layersim::send::{Costs, Delivery, Planner};
use layersim::{Interest, Pos, Settings};

use super::connection::Connection;
pub use super::connection::Farewell;
use super::protocol::{ENTER_BYTES, LAST_ID, LEAVE_BYTES, MOVE_BYTES, Message, Steer, TICK_BYTES};
use super::{Result, level};

/// How far a player sees, in cells.
pub const RANGE: u8 = 14;
/// The bytes that a client is sent on a tick at most, unless a flag says otherwise.
pub const BUDGET: u32 = 1200;
const CELL_METRES: f64 = 0.5;
const METRES_A_TICK: f64 = 0.4;
const MOST_PLAYERS: usize = 500;

/// What tells `layersim bench` this protocol. Every send has a `tick` line, which is how the
/// model has a client's own state.
pub fn bench_flags(budget: Option<u32>) -> String {
    let sizes = format!("enter={ENTER_BYTES},update={MOVE_BYTES},leave={LEAVE_BYTES}");
    let budget = budget.map(|bytes| format!(" --set traffic.bytes_per_tick={bytes}"));
    format!("--warmup 0 --bytes {sizes},own={TICK_BYTES},packet=0{}", budget.unwrap_or_default())
}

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
    planner: Planner,
    budget: u32,
    metres: Transform,
    players: BTreeMap<u64, Player>,
    last_id: u64,
    #[cfg(feature = "record")]
    recorder: Option<Recorder>,
}

impl Game {
    /// Opens the game on a loopback port; 0 takes any free one.
    pub fn listen(port: u16, budget: u32) -> Result<Self> {
        let costs = Costs::new(ENTER_BYTES, MOVE_BYTES, LEAVE_BYTES).with_packet(TICK_BYTES);
        let least = u32::from(TICK_BYTES + ENTER_BYTES);
        if budget < least {
            return Err(
                format!("a budget of {budget} bytes is less than one enter: {least}").into()
            );
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .map_err(|cause| format!("cannot listen on port {port}: {cause}"))?;
        listener.set_nonblocking(true)?;
        let corner = -f64::from(level::SIDE) * CELL_METRES / 2.0;
        Ok(Self {
            listener,
            interest: Interest::new(level::build()?),
            planner: Planner::new(costs),
            budget,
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
            let mut ids = (self.last_id + 1..=LAST_ID).chain(1..);
            let id = ids.find(|id| !self.players.contains_key(id)).ok_or("no id is free")?;
            self.last_id = id;
            let point = self.metres.center(Pos::new(12 + (id % 8) as u16, (id * 7 % 32) as u16, 1));
            let at = self.metres.locate(self.interest.map(), point, 1)?;
            self.interest.insert(id, at, Settings::new(RANGE))?;
            self.planner.add_client(id, self.budget, Delivery::Reliable)?;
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
        self.planner.mark_moved(interest);
        self.planner.plan(interest);
        let position = |id: u64| interest.position(id).ok_or("a seen entity has no position");
        for (&id, Player { connection, .. }) in &mut self.players {
            if let Some(packet) = self.planner.packet(id)? {
                for other in packet.leaves() {
                    let is_gone = packet.removed().contains(other);
                    connection.queue(if is_gone { Message::Gone } else { Message::Leave }(*other));
                }
                for &other in packet.enters() {
                    connection.queue(Message::Enter(other, position(other)?));
                }
                for &other in packet.updates() {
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
                self.planner.remove_client(*id)?;
            }
        }
        Ok(())
    }

    /// Records every tick from now on, for `layersim replay`, `why`, `view` and `bench`.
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
