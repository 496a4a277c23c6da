//! Sets, enters and leaves as lists of slots, each slot in as few bits as the tick's slots need.
//!
//! A tick has millions of these, so they are written in whatever order the pass gives them, by
//! all threads at once, and are not compressed: sorting them would cost more than the pass.

use rayon::prelude::*;

use super::error::{Fault, require};
use super::wire::{Bytes, Part};
use crate::interest::{Interest, Members, View};

/// Slots wait in a queue that fits the first-level cache until they are packed.
const QUEUE: usize = 4096;
/// A length of this or more is followed by its value in four bytes.
const LONG: u8 = u8::MAX;

fn width(slots: u32) -> usize {
    (u32::BITS - slots.saturating_sub(1).leading_zeros()).max(1) as usize
}

/// Packs `N` lists for each watcher, and appends their slots to `tail`.
pub(super) fn pack<'a, const N: usize>(
    interest: &'a Interest,
    slots: u32,
    lists: impl Fn(&View<'a>) -> [Members<'a>; N] + Sync,
    tail: &mut Vec<Vec<u8>>,
) -> Vec<Part> {
    let packers: Vec<Packer> = interest.install(|| {
        let packers = interest.par_views().fold(
            || Packer::new(width(slots)),
            |mut packer, view| {
                packer.add(view.handle().index() as u32, lists(&view));
                packer
            },
        );
        packers.filter(|packer| !packer.lengths.is_empty()).map(Packer::finished).collect()
    });
    let parts = packers.into_iter().map(|Packer { lengths, packed, .. }| {
        let part = Part { lengths: Bytes(lengths), tail_bytes: packed.len() as u64 };
        tail.push(packed);
        part
    });
    parts.collect()
}

struct Packer {
    width: usize,
    lengths: Vec<u8>,
    queue: Vec<u32>,
    packed: Vec<u8>,
}

impl Packer {
    fn new(width: usize) -> Self {
        Self { width, lengths: Vec::new(), queue: Vec::new(), packed: Vec::new() }
    }

    #[inline]
    fn add<const N: usize>(&mut self, watcher: u32, lists: [Members<'_>; N]) {
        let start = self.queue.len();
        self.queue.push(watcher);
        let lengths = lists.map(|members| {
            let before = self.queue.len();
            members.handles().for_each(|handle| self.queue.push(handle.index() as u32));
            self.queue.len() - before
        });
        if self.queue.len() == start + 1 {
            self.queue.pop();
            return;
        }
        for length in lengths {
            self.lengths.push(length.min(LONG.into()) as u8);
            if length >= LONG.into() {
                self.lengths.extend((length as u32).to_le_bytes());
            }
        }
        if self.queue.len() >= QUEUE {
            self.drain();
        }
    }

    /// Packs the queue eight slots at a time, which makes whole bytes.
    fn drain(&mut self) {
        let (width, start) = (self.width, self.packed.len());
        let (eights, _) = self.queue.as_chunks::<8>();
        // Words are stored whole, so the last one needs room past the end.
        self.packed.resize(start + eights.len() * width + 32, 0);
        let half = 4 * width;
        for (index, eight) in eights.iter().enumerate() {
            let two = |at: usize| u64::from(eight[at]) | u64::from(eight[at + 1]) << width;
            let four = |at: usize| u128::from(two(at)) | u128::from(two(at + 2)) << (2 * width);
            let (low, high) = (four(0), four(4));
            let out = &mut self.packed[start + index * width..][..32];
            out[..16].copy_from_slice(&(low | high << half).to_le_bytes());
            out[16..].copy_from_slice(&(high >> (128 - half)).to_le_bytes());
        }
        self.packed.truncate(start + eights.len() * width);
        self.queue.drain(..eights.len() * 8);
    }

    fn finished(mut self) -> Self {
        let end = self.packed.len() + (self.queue.len() * self.width).div_ceil(8);
        self.queue.resize(self.queue.len().next_multiple_of(8), 0);
        self.drain();
        self.packed.truncate(end);
        self
    }
}

/// The `N` lists of each slot, as read from a block.
pub(super) struct Lists<const N: usize> {
    parts: Vec<Vec<u32>>,
    spans: Vec<Span<N>>,
}

#[derive(Clone, Copy)]
struct Span<const N: usize> {
    part: u32,
    /// Just past the watcher's own slot, so 0 means that it has no lists.
    start: usize,
    lengths: [u32; N],
}

impl<const N: usize> Lists<N> {
    /// Takes the slots of `parts` from the front of `tail`.
    pub(super) fn unpack(parts: &[Part], slots: u32, tail: &mut &[u8]) -> Result<Self, Fault> {
        let mut packed = Vec::new();
        for part in parts {
            let length = usize::try_from(part.tail_bytes).unwrap_or(usize::MAX);
            packed.push(tail.split_off(..length).ok_or(FALSE_LENGTH)?);
        }
        let unpacked: Vec<(Vec<[u32; N]>, Vec<u32>)> = (parts.par_iter().zip(packed))
            .map(|(part, packed)| unpack_part(&part.lengths.0, packed, slots))
            .collect::<Result<_, _>>()?;
        let mut spans = vec![Span { part: 0, start: 0, lengths: [0; N] }; slots as usize];
        for (part, (lengths, members)) in (0..).zip(&unpacked) {
            let mut start = 0;
            for &lengths in lengths {
                let span = &mut spans[members[start] as usize];
                require(span.start == 0, "a watcher is listed twice")?;
                *span = Span { part, start: start + 1, lengths };
                start += 1 + lengths.iter().sum::<u32>() as usize;
            }
        }
        Ok(Self { parts: unpacked.into_iter().map(|(_, members)| members).collect(), spans })
    }

    pub(super) fn of(&self, slot: usize) -> [&[u32]; N] {
        let Some(&Span { part, mut start, lengths }) = self.spans.get(slot) else {
            return [&[]; N];
        };
        let members = self.parts.get(part as usize).map_or(&[][..], Vec::as_slice);
        lengths.map(|length| {
            start += length as usize;
            &members[start - length as usize..start]
        })
    }
}

impl Lists<1> {
    /// The enters and leaves of a tick before which every set was empty.
    pub(super) fn all_entered(&self) -> Lists<2> {
        let spans = self.spans.iter().map(|&Span { part, start, lengths: [length] }| Span {
            part,
            start,
            lengths: [length, 0],
        });
        Lists { parts: self.parts.clone(), spans: spans.collect() }
    }
}

const FALSE_LENGTH: Fault = Fault::Bad("a list gives a false length");

fn unpack_part<const N: usize>(
    mut bytes: &[u8],
    packed: &[u8],
    slots: u32,
) -> Result<(Vec<[u32; N]>, Vec<u32>), Fault> {
    let (mut watchers, mut count) = (Vec::new(), 0u64);
    while !bytes.is_empty() {
        let mut lengths = [0; N];
        for length in &mut lengths {
            *length = take_length(&mut bytes).filter(|&n| n < slots).ok_or(FALSE_LENGTH)?;
            count += u64::from(*length);
        }
        watchers.push(lengths);
        count += 1;
    }
    let width = width(slots);
    if (count * width as u64).div_ceil(8) != packed.len() as u64 {
        return Err(FALSE_LENGTH);
    }
    let members = (0..count as usize).map(|index| {
        let rest = &packed[index * width / 8..];
        let word = match rest.first_chunk() {
            Some(&word) => u32::from_le_bytes(word),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
        };
        word >> (index * width % 8) & ((1 << width) - 1)
    });
    let members: Vec<u32> = members.collect();
    require(members.iter().max().is_none_or(|&slot| slot < slots), "a list names no slot")?;
    Ok((watchers, members))
}

fn take_length(bytes: &mut &[u8]) -> Option<u32> {
    match *bytes.split_off_first()? {
        LONG => Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?)),
        short => Some(short.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_of_every_width_come_back() {
        for bits in 1..=23 {
            let slots = 1u32 << bits;
            let watchers = 37 + bits;
            let scatter = |index: u32| !index.wrapping_mul(0x9e37_79b9) >> (32 - bits);
            let members: Vec<u32> = (0..2 * watchers).map(scatter).collect();
            let mut packer = Packer::new(width(slots));
            for some in members.chunks(21) {
                packer.queue.extend(some);
                packer.drain();
            }
            let lengths = vec![1; watchers as usize];
            let unpacked = unpack_part::<1>(&lengths, &packer.finished().packed, slots).unwrap();
            assert_eq!(unpacked.1, members, "{bits} bits");
        }
    }
}
