//! Version 1 of the snapshot. Users have stored it, so nothing in this folder may change, not even
//! the order of fields.

mod wire;

use serde::{Deserialize, Serialize};

pub(super) use wire::{put, take};

const NEW_TRAITS: u64 = 1;
const HAS_CREDIT: u64 = 2;
const FLAG_BITS: u32 = 2;
/// Credit is from -414 to 999 between ticks. With this added it is not negative.
const CREDIT_BIAS: i32 = 1000;

pub(super) struct State {
    pub head: Head,
    pub groups: Vec<Group>,
    pub tail: Tail,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    pub tick: Option<u64>,
    pub hash: Option<u64>,
    pub last_id: u64,
    /// Pairs, enters, leaves, shots, hits, broadcasts, deliveries, passed and failed.
    pub tally: [u64; 9],
}

pub(super) struct Group {
    pub begun: bool,
    /// In order of id. Each is stored with only what sets it apart from the one before.
    pub entities: Vec<Entity>,
}

pub(super) struct Entity {
    pub id: u64,
    pub at: Pos,
    pub traits: Traits,
    pub credit: i32,
    pub mind: Option<Box<Mind>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Pos(pub u16, pub u16, #[serde(with = "wire")] pub u8);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Traits {
    #[serde(with = "wire")]
    pub range: u8,
    #[serde(with = "wire")]
    pub keep_range: u8,
    #[serde(with = "wire")]
    pub lookahead: u8,
    pub hidden: bool,
    pub always_visible: bool,
    pub xray: bool,
    pub linger: u32,
    pub team: Option<u32>,
    pub cap: Option<u32>,
    pub speed: u32,
    #[serde(with = "wire")]
    pub sense_range: u8,
    pub behavior: Option<u32>,
}

pub(super) struct Mind {
    pub finished: bool,
    /// For each level of the behavior: a count, a goal and a tick. Their number is not stored.
    pub bookmarks: Vec<(u32, Option<Pos>, u64)>,
    /// A name, and the state as JSON.
    pub custom: Option<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Tail {
    /// A tick and the id that despawns on it.
    pub lifetimes: Vec<(u64, u64)>,
    pub jams: Vec<Jam>,
    pub projectiles: Vec<Projectile>,
    /// For each expectation, its total and whether it is settled.
    pub progress: Vec<(u64, bool)>,
    /// The groups and goals, and the events, that have had their warning.
    pub unreachable: Vec<(u32, Pos)>,
    pub refused_events: Vec<usize>,
    pub memories: Option<Vec<Memory>>,
}

/// Someone who is blocked: its id, the cell that it wants, its tries, its way and its rest.
pub(super) type Jam = (u64, Option<Pos>, u32, Vec<Pos>, u32);

#[derive(Serialize, Deserialize)]
pub(super) struct Projectile {
    pub id: u64,
    pub fired: u64,
    pub shooter: u64,
    pub target: Option<u64>,
    /// From, to and at.
    pub cells: [Pos; 3],
    pub shoot: u32,
    pub group: u32,
    pub travelled: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Memory {
    pub id: u64,
    /// The gaps between the ids of its set.
    pub gaps: Vec<u64>,
    pub lingering: Vec<(u64, u32)>,
}

impl State {
    pub(super) fn put(&self, bytes: &mut Vec<u8>) {
        put(&(&self.head, self.groups.len()), bytes);
        for group in &self.groups {
            put(&(group.begun, group.entities.len()), bytes);
            let (mut last_id, mut last_traits) = (0, None);
            for Entity { id, at, traits, credit, mind } in &group.entities {
                let is_new = last_traits.replace(traits) != Some(traits);
                let flags = u64::from(is_new) * NEW_TRAITS + u64::from(*credit != 0) * HAS_CREDIT;
                put(&((id - std::mem::replace(&mut last_id, *id)) << FLAG_BITS | flags, at), bytes);
                if is_new {
                    put(traits, bytes);
                }
                if *credit != 0 {
                    put(&((credit + CREDIT_BIAS) as u16), bytes);
                }
                if let Some(mind) = mind {
                    put(&mind.finished, bytes);
                    mind.bookmarks.iter().for_each(|bookmark| put(bookmark, bytes));
                    put(&mind.custom, bytes);
                }
            }
        }
        put(&self.tail, bytes);
    }

    /// `levels` has the number of bookmarks of each behavior, which is 0 if it needs no mind.
    pub(super) fn take(bytes: &mut &[u8], levels: &[usize]) -> Option<Self> {
        let (head, groups): (Head, u32) = take(bytes)?;
        let groups = (0..groups).map(|_| Group::take(bytes, levels)).collect::<Option<_>>()?;
        Some(Self { head, groups, tail: take(bytes)? })
    }
}

impl Group {
    fn take(bytes: &mut &[u8], levels: &[usize]) -> Option<Self> {
        let (begun, living): (bool, u64) = take(bytes)?;
        let (mut entities, mut id, mut last_traits) = (Vec::new(), 0u64, None);
        for _ in 0..living {
            let (flags, at): (u64, Pos) = take(bytes)?;
            id = id.checked_add(flags >> FLAG_BITS)?;
            let traits: Traits = if flags & NEW_TRAITS != 0 { take(bytes) } else { last_traits }?;
            last_traits = Some(traits);
            let has_credit = flags & HAS_CREDIT != 0;
            let credit = if has_credit { i32::from(take::<u16>(bytes)?) - CREDIT_BIAS } else { 0 };
            let mind = match traits.behavior.map_or(Some(&0), |it| levels.get(it as usize))? {
                0 => None,
                &levels => Some(Box::new(Mind {
                    finished: take(bytes)?,
                    bookmarks: (0..levels).map(|_| take(bytes)).collect::<Option<_>>()?,
                    custom: take(bytes)?,
                })),
            };
            entities.push(Entity { id, at, traits, credit, mind });
        }
        Some(Self { begun, entities })
    }
}
