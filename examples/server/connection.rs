//! One client's socket. Nothing here ever waits, so no client can hold up the tick.

use std::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use super::protocol::{Message, Steer};

/// The most that may wait for a client, here and again in the system's buffer.
const BACKLOG: usize = 32 << 10;
/// The most that is read from a client in a tick, and the longest line.
const INTAKE: usize = 1 << 10;

/// Why a client was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Farewell {
    /// The connection was closed, or broke.
    HungUp,
    /// Its backlog passed the limit.
    StoppedReading,
    /// It sent something other than a `steer` line.
    BadCommand,
}

impl fmt::Display for Farewell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::HungUp => "it hung up",
            Self::StoppedReading => "it stopped reading",
            Self::BadCommand => "it sent something other than `steer X Y` with each from -1 to 1",
        })
    }
}

pub struct Connection {
    socket: TcpStream,
    inbox: Vec<u8>,
    outbox: Vec<u8>,
}

impl Connection {
    pub fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        socket.set_nodelay(true)?;
        // Left alone, the system would queue megabytes, which is minutes of stale news.
        socket2::SockRef::from(&socket).set_send_buffer_size(BACKLOG)?;
        Ok(Self { socket, inbox: Vec::new(), outbox: Vec::new() })
    }

    /// The last whole command that has arrived, if any has.
    pub fn receive(&mut self) -> Result<Option<Steer>, Farewell> {
        let mut bytes = [0; INTAKE];
        let count = transferred(self.socket.read(&mut bytes))?;
        self.inbox.extend(&bytes[..count]);
        let mut last = None;
        while let Some(end) = self.inbox.iter().position(|&byte| byte == b'\n') {
            let line: Vec<u8> = self.inbox.drain(..=end).collect();
            last = Some(Steer::parse(&String::from_utf8_lossy(&line)).ok_or(Farewell::BadCommand)?);
        }
        if self.inbox.len() > INTAKE { Err(Farewell::BadCommand) } else { Ok(last) }
    }

    pub fn queue(&mut self, message: Message) {
        writeln!(self.outbox, "{message}").expect("a Vec takes any write");
    }

    /// Sends what the socket takes now, and keeps the rest for the next tick.
    pub fn flush(&mut self) -> Result<(), Farewell> {
        let count = transferred(self.socket.write(&self.outbox))?;
        self.outbox.drain(..count);
        // Skipping messages instead would leave the client with a wrong view for good.
        if self.outbox.len() > BACKLOG { Err(Farewell::StoppedReading) } else { Ok(()) }
    }
}

/// The bytes that a read or a write moved, which are none if it would have had to wait.
fn transferred(result: io::Result<usize>) -> Result<usize, Farewell> {
    match result.map_err(|error| error.kind()) {
        Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(0),
        Ok(0) | Err(_) => Err(Farewell::HungUp),
        Ok(count) => Ok(count),
    }
}
