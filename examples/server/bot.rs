//! A client that runs about at random, and builds its view from the server's messages alone.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use layersim::Pos;

use super::Result;
use super::protocol::{Message, Steer};

const PATIENCE: Duration = Duration::from_secs(60);

/// One connected client.
pub struct Bot {
    socket: BufReader<TcpStream>,
    /// Its own id, once the server has said it.
    pub id: u64,
    /// Whom it sees, and where.
    pub view: BTreeMap<u64, Pos>,
    /// How hard it runs, from 0 to 1.
    pub effort: f64,
    /// The bytes that it has read.
    pub received: u64,
}

impl Bot {
    /// Joins the game on a loopback port.
    pub fn connect(port: u16) -> Result<Self> {
        let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port))
            .map_err(|cause| format!("cannot join port {port}: {cause}"))?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let socket = BufReader::new(socket);
        Ok(Self { socket, id: 0, view: BTreeMap::new(), effort: 1.0, received: 0 })
    }

    /// Plays until the server hangs up, and gives the bytes that it received.
    pub fn play(mut self) -> Result<u64> {
        while self.play_tick()?.is_some() {}
        Ok(self.received)
    }

    /// Takes in one tick's messages and gives them back, or `None` if the server has hung up.
    pub fn play_tick(&mut self) -> Result<Option<Vec<Message>>> {
        let mut messages = Vec::new();
        while let Some(message) = self.read()? {
            messages.push(message);
            self.apply(message)?;
            if let Message::Tick(tick) = message {
                self.steer(tick);
                return Ok(Some(messages));
            }
        }
        Ok(None)
    }

    fn read(&mut self) -> Result<Option<Message>> {
        let mut line = String::new();
        match self.socket.read_line(&mut line) {
            Err(error) if error.kind() != ErrorKind::ConnectionReset => Err(error.into()),
            _ => {
                self.received += line.len() as u64;
                line.strip_suffix('\n').map(str::parse).transpose()
            }
        }
    }

    fn apply(&mut self, message: Message) -> Result<()> {
        let fits = match message {
            Message::Welcome(id) => std::mem::replace(&mut self.id, id) == 0,
            Message::Enter(id, at) => self.view.insert(id, at).is_none(),
            Message::Move(id, at) => self.view.insert(id, at).is_some(),
            Message::Leave(id) | Message::Gone(id) => self.view.remove(&id).is_some(),
            Message::Tick(_) => true,
        };
        if fits { Ok(()) } else { Err(format!("`{message}` does not fit the view").into()) }
    }

    /// Every few ticks, picks a new heading.
    fn steer(&mut self, tick: u64) {
        if tick.wrapping_add(self.id).is_multiple_of(12) {
            let angle = (tick as f64 * self.id as f64).sin() * 1e4;
            let line =
                format!("{}\n", Steer([angle.cos(), angle.sin()].map(|it| it * self.effort)));
            // If the server has gone, the next read says so.
            let _ = self.socket.get_mut().write_all(line.as_bytes());
        }
    }
}
