//! Reading the start of a file: what it is, and the header that every tick depends on.

use std::io;

use super::block::{self, Kind, Opening, PREAMBLE_BYTES};
use super::error::{Fault, require};
use super::input::Input;
use super::{FORMAT_VERSION, Info, RecordError, info, terrain, wire};
use crate::map::Map;

pub(super) struct Header {
    pub(super) info: Info,
    pub(super) map: Map,
    pub(super) sight_rules: u32,
    pub(super) first_tick: u64,
    pub(super) pair_limit: u64,
    #[cfg_attr(not(feature = "sim"), allow(dead_code))]
    pub(super) scenario: Option<wire::Scenario>,
    /// The header as it is stored, for a copy of the file.
    pub(super) values: Vec<u8>,
    /// Where the block after it starts.
    pub(super) end: u64,
    /// Whether the preamble is damaged, though not past recognition.
    pub(super) is_scratched: bool,
}

impl Header {
    pub(super) fn read(input: &mut Input, file: &str) -> Result<Self, RecordError> {
        let unreadable = |error| RecordError::Read { file: file.into(), error };
        let start = input.bytes(0, PREAMBLE_BYTES as u64).map_err(unreadable)?;
        let header = match block::opening(&start) {
            Opening::Foreign => {
                return Err(RecordError::Foreign { file: file.into(), found: describe(&start) });
            }
            Opening::Version(version) if version > FORMAT_VERSION => {
                return Err(RecordError::NewerFormat { file: file.into(), version });
            }
            Opening::Cut => Err(Fault::Cut),
            Opening::Garbled => Err(Fault::Bad("the preamble")),
            opening => Self::block(input, opening == Opening::Scratched).map_err(unreadable)?,
        };
        header.map_err(|fault| RecordError::HeaderLost {
            file: file.into(),
            fault: if fault == Fault::Cut { "cut short" } else { "damaged" },
        })
    }

    fn block(input: &mut Input, is_scratched: bool) -> io::Result<Result<Self, Fault>> {
        let found = input.at(PREAMBLE_BYTES as u64)?.filter(|it| it.head.kind == Kind::Header);
        let Some(found) = found else {
            let is_cut = input.length < (PREAMBLE_BYTES + block::HEAD_BYTES) as u64;
            return Ok(Err(if is_cut { Fault::Cut } else { Fault::Bad("the head") }));
        };
        Ok(input.contents(found)?.and_then(|contents| {
            let header: wire::Header = wire::decode(&mut &contents.values[..])?;
            require(info::is_tick_rate(header.tick_rate), "the tick rate")?;
            let wire::Header { tick_rate, compact, planned_end, .. } = header;
            Ok(Self {
                info: Info { name: header.name.map(|it| it.0), tick_rate, compact, planned_end },
                map: terrain::decode(&header.map)?,
                sight_rules: header.sight_rules,
                first_tick: header.first_tick,
                pair_limit: header.pair_limit,
                scenario: header.scenario,
                values: contents.values,
                end: found.body_offset() + found.head.length,
                is_scratched,
            })
        }))
    }
}

fn describe(start: &[u8]) -> &'static str {
    match start {
        [] => "it is empty",
        [_, b'L', b'S', b'R', ..] | [0xef, 0xbf, 0xbd, b'L', b'S', b'R', ..] => {
            "it was one until it was copied as text, which changed its bytes"
        }
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] | [b'P', b'K', 3, 4, ..] => {
            "it is a compressed file, so unpack it first"
        }
        [b'{', ..] => "it looks like JSON, such as a trace",
        _ if start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) => {
            "it is text, such as a scenario or a map"
        }
        _ => "it does not start as one",
    }
}
