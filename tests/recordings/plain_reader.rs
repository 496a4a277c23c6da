//! A reader of full recordings that follows `docs/recording-format.md` and shares no code with the
//! library. It skips the map and the events, and keeps ids, names, positions and lists.

use std::collections::{BTreeMap, BTreeSet};

use crate::bytes::{Block, split};
use crate::support::mix;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub id: u64,
    pub name: String,
    pub position: [i64; 3],
    /// Its set, enters and leaves.
    pub lists: [BTreeSet<u64>; 3],
}

pub struct Frame {
    pub tick: u64,
    pub hash: u64,
    /// The living, by slot.
    pub entities: BTreeMap<usize, Entity>,
    /// For a delta, its block's number and where its `moves` start in that block's values.
    pub moves_at: Option<(usize, usize)>,
}

pub fn read(file: &[u8]) -> Vec<Frame> {
    let (mut frames, mut world) = (Vec::new(), World::default());
    for (number, Block { version, kind, values, tail, .. }) in split(file).iter().enumerate() {
        let mut input = Input { values, tail, version: *version };
        while matches!(kind, b'K' | b'D') && !input.values.is_empty() {
            let (tick, hash, slots) = input.tick();
            let changes = input.lists(slots, 2);
            let mut moves_at = None;
            if *kind == b'K' {
                world = input.keyframe(slots, changes);
            } else {
                let moves = input.bytes();
                moves_at = Some((number, values.len() - input.values.len() - moves.len()));
                input.delta(&mut world, moves, changes.unwrap_or_default());
            }
            frames.push(Frame { tick, hash, entities: world.living.clone(), moves_at });
        }
    }
    frames
}

/// What a frame's hash should be, after a tick with the hash `previous`.
pub fn hash(previous: u64, frame: &Frame) -> u64 {
    let mut digest = 0u64;
    for Entity { id, position: [x, y, layer], lists: [_, entered, left], .. } in
        frame.entities.values()
    {
        digest = digest.wrapping_add(mix(mix(*id) ^ (x + (y << 16) + (layer << 32)) as u64));
        let tokens = entered.iter().chain(left).map(|&other| mix(other) as u32 | 1);
        let tokens = tokens.fold(0, u32::wrapping_add);
        if tokens != 0 {
            digest = digest.wrapping_add(mix(mix(*id) ^ u64::from(tokens)));
        }
    }
    mix(mix(previous ^ frame.tick) ^ digest)
}

#[derive(Default)]
struct World {
    living: BTreeMap<usize, Entity>,
    ids: BTreeMap<usize, u64>,
}

/// Each watcher's slot, with its lists of slots.
type Lists = Vec<(usize, Vec<Vec<usize>>)>;

impl World {
    fn admit(&mut self, slots: impl Iterator<Item = usize>, cast: Vec<Entity>) {
        self.living.extend(slots.zip(cast));
        self.ids.extend(self.living.iter().map(|(&slot, entity)| (slot, entity.id)));
    }

    /// Stores the lists as each entity's from number `first` on.
    fn store(&mut self, first: usize, lists: &Lists) {
        for (watcher, lists) in lists {
            for (number, slots) in (first..).zip(lists) {
                let ids = slots.iter().map(|slot| self.ids[slot]).collect();
                self.living.get_mut(watcher).unwrap().lists[number] = ids;
            }
        }
    }
}

struct Input<'a> {
    values: &'a [u8],
    tail: &'a [u8],
    version: u32,
}

impl<'a> Input<'a> {
    fn keyframe(&mut self, slots: u64, changes: Option<Lists>) -> World {
        self.skip("nbnnnnnnnn");
        self.list(Self::edit);
        let (states, mut world) = (self.bytes(), World::default());
        let in_state = |state| (0..states.len()).filter(move |&slot| states[slot] == state);
        world.admit(in_state(1), self.cast());
        world.ids.extend(in_state(2).zip(self.list(Self::number)));
        let sets = self.lists(slots, 1).unwrap_or_default();
        world.store(0, &sets);
        world.store(1, changes.as_ref().unwrap_or(&sets));
        self.list(|input| (input.number(), input.list(|input| input.skip("nn"))));
        self.since(2, |input| input.list(|pin| pin.skip("nnn")));
        self.option(Self::bytes);
        world
    }

    fn delta(&mut self, world: &mut World, moves: &[u8], changes: Lists) {
        let mut jumps = self.list(|it| [it.signed(), it.signed(), it.byte().into()]).into_iter();
        let codes: Vec<i64> =
            moves.iter().flat_map(|it| [it & 15, it >> 4]).map(i64::from).collect();
        world.living.retain(|&slot, _| codes[slot] != 11);
        for (&slot, Entity { position: [x, y, layer], lists, .. }) in &mut world.living {
            let [dx, dy, to] = match codes[slot] {
                9 => jumps.next().unwrap(),
                code => [code % 3 - 1, code / 3 - 1, *layer],
            };
            (*x, *y, *layer) = (*x + dx, *y + dy, to);
            lists[1..].fill(BTreeSet::new());
        }
        world.admit((0..codes.len()).filter(|&slot| codes[slot] == 10), self.cast());
        self.list(|input| (input.number(), input.settings()));
        world.store(1, &changes);
        for Entity { lists: [sees, entered, left], .. } in world.living.values_mut() {
            *sees = &(&*sees - left) | entered;
        }
    }

    /// A tick up to its `changes`: the number, the hash and the slots.
    fn tick(&mut self) -> (u64, u64, u64) {
        let (number, hash) = (self.number(), self.number());
        self.skip("nnn");
        self.list(Self::edit);
        self.list(|shot| {
            shot.skip("nnn?nnbnnbnnb");
            (shot.number() == 1).then(|| shot.number())
        });
        self.list(|call| (call.skip("nnnbs"), call.option(Self::bytes), call.list(Self::number)));
        self.list(|failure| failure.skip("ss"));
        self.list(Self::number);
        self.since(2, |input| input.list(|pin| pin.skip("nn?")));
        (number, hash, self.number())
    }

    fn edit(&mut self) {
        let layout =
            ["nnbn", "nnbb", "nnbnnbb", "nnbnnbb", "nnbbb", "nnb?n??"][self.number() as usize];
        self.skip(layout);
    }

    fn settings(&mut self) {
        self.skip("bbbbbbn??");
        self.since(2, |input| input.skip("nbn?b?"));
    }

    fn since<T>(&mut self, version: u32, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.version >= version).then(|| read(self))
    }

    fn cast(&mut self) -> Vec<Entity> {
        let names = self.list(|input| String::from_utf8(input.bytes().into()).unwrap());
        self.list(Self::settings);
        let (steps, name_indices) = (self.list(Self::signed), self.list(Self::number));
        self.list(Self::number);
        let positions = self.list(|it| [it.number() as i64, it.number() as i64, it.byte().into()]);
        let mut id = 0u64;
        let rows = steps.into_iter().zip(name_indices).zip(positions);
        rows.map(|((step, name), position)| {
            id = id.wrapping_add_signed(step);
            Entity { id, name: names[name as usize].clone(), position, ..Entity::default() }
        })
        .collect()
    }

    fn lists(&mut self, slots: u64, each: usize) -> Option<Lists> {
        let width = (1..).find(|bits| slots <= 1 << bits).unwrap();
        let mut lists = Lists::new();
        for (lengths, size) in self.option(|it| it.list(|part| (part.bytes(), part.number())))? {
            let packed = self.tail.split_off(..size as usize).unwrap();
            let mut bits = packed.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1));
            let mut slot = || (0..width).map(|bit| usize::from(bits.next().unwrap()) << bit).sum();
            let mut lengths = Input { values: lengths, tail: &[], ..*self };
            while !lengths.values.is_empty() {
                let watcher = slot();
                let members = (0..each).map(|_| {
                    let short = u64::from(lengths.byte());
                    let length = if short == 255 { lengths.fixed(4) } else { short };
                    (0..length).map(|_| slot()).collect()
                });
                lists.push((watcher, members.collect()));
            }
        }
        Some(lists)
    }

    /// A letter a value: a number, a byte, a string, or `?` for an optional number.
    fn skip(&mut self, layout: &str) {
        for letter in layout.chars() {
            match letter {
                'n' => _ = self.number(),
                'b' => _ = self.byte(),
                's' => _ = self.bytes(),
                _ => _ = self.option(Self::number),
            }
        }
    }

    fn fixed(&mut self, length: usize) -> u64 {
        let bytes = self.values.split_off(..length).unwrap();
        bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    fn byte(&mut self) -> u8 {
        self.fixed(1) as u8
    }

    fn number(&mut self) -> u64 {
        match self.byte() {
            mark @ 251.. => self.fixed(2 << (mark - 251)),
            small => small.into(),
        }
    }

    fn signed(&mut self) -> i64 {
        let zigzag = self.number();
        (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
    }

    fn bytes(&mut self) -> &'a [u8] {
        let length = self.number() as usize;
        self.values.split_off(..length).unwrap()
    }

    fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.byte() == 1).then(|| read(self))
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_| read(self)).collect()
    }
}
