//! Sets, enters and leaves as lists of slots, each slot in as few bits as the tick's slots need.
//!
//! A tick has millions of these, so they are written in whatever order the pass gives them, by
//! all threads at once, and are not compressed: sorting them would cost more than the pass.

use rayon::prelude::*;

use super::values::{Bytes, FileSlot, ListPart};
use crate::record::fault::{Fault, require};

/// Slots wait in a queue that fits the first-level cache until they are packed.
const QUEUE: usize = 4096;
/// A length of this or more is followed by its value in four bytes.
const LONG: u8 = u8::MAX;

fn width(slots: u32) -> usize {
    (u32::BITS - slots.saturating_sub(1).leading_zeros()).max(1) as usize
}

/// Packs the lists of some watchers into one part.
pub(crate) struct ListPacker {
    width: usize,
    lengths: Vec<u8>,
    queue: Vec<u32>,
    packed: Vec<u8>,
}

impl ListPacker {
    pub(crate) fn new(slots: u32) -> Self {
        Self { width: width(slots), lengths: Vec::new(), queue: Vec::new(), packed: Vec::new() }
    }

    #[inline]
    pub(crate) fn add<const N: usize>(
        &mut self,
        watcher: FileSlot,
        lists: [impl Iterator<Item = FileSlot>; N],
    ) {
        let start = self.queue.len();
        self.queue.push(watcher.0);
        let lengths = lists.map(|members| {
            let before = self.queue.len();
            members.for_each(|slot| self.queue.push(slot.0));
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

    /// The part and its bytes for the tail, unless every list was empty.
    pub(crate) fn finish(mut self) -> Option<(ListPart, Vec<u8>)> {
        let end = self.packed.len() + (self.queue.len() * self.width).div_ceil(8);
        self.queue.resize(self.queue.len().next_multiple_of(8), 0);
        self.drain();
        self.packed.truncate(end);
        let part = ListPart { lengths: Bytes(self.lengths), tail_bytes: end as u64 };
        (end > 0).then_some((part, self.packed))
    }
}

/// The `N` lists of each slot, as read from a block.
pub(crate) struct Lists<const N: usize> {
    parts: Vec<Vec<FileSlot>>,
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
    pub(crate) fn unpack(parts: &[ListPart], slots: u32, tail: &mut &[u8]) -> Result<Self, Fault> {
        let mut packed = Vec::new();
        for part in parts {
            let length = usize::try_from(part.tail_bytes).unwrap_or(usize::MAX);
            packed.push(tail.split_off(..length).ok_or(FALSE_LENGTH)?);
        }
        let unpacked: Vec<(Vec<[u32; N]>, Vec<FileSlot>)> = (parts.par_iter().zip(packed))
            .map(|(part, packed)| unpack_part(&part.lengths.0, packed, slots))
            .collect::<Result<_, _>>()?;
        let mut spans = vec![Span { part: 0, start: 0, lengths: [0; N] }; slots as usize];
        for (part, (lengths, members)) in (0..).zip(&unpacked) {
            let mut start = 0;
            for &lengths in lengths {
                let span = &mut spans[members[start].index()];
                require(span.start == 0, "a watcher is listed twice")?;
                *span = Span { part, start: start + 1, lengths };
                start += 1 + lengths.iter().sum::<u32>() as usize;
            }
        }
        Ok(Self { parts: unpacked.into_iter().map(|(_, members)| members).collect(), spans })
    }

    pub(crate) fn of(&self, slot: usize) -> [&[FileSlot]; N] {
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
    pub(crate) fn all_entered(&self) -> Lists<2> {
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
) -> Result<(Vec<[u32; N]>, Vec<FileSlot>), Fault> {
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
        FileSlot(word >> (index * width % 8) & ((1 << width) - 1))
    });
    let members: Vec<FileSlot> = members.collect();
    require(
        members.iter().map(|slot| slot.0).max().is_none_or(|slot| slot < slots),
        "a list names no slot",
    )?;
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
            let mut packer = ListPacker::new(slots);
            for some in members.chunks(21) {
                packer.queue.extend(some);
                packer.drain();
            }
            let lengths = vec![1; watchers as usize];
            let unpacked = unpack_part::<1>(&lengths, &packer.finish().unwrap().1, slots).unwrap();
            assert!(unpacked.1.iter().map(|slot| slot.0).eq(members), "{bits} bits");
        }
    }
}
