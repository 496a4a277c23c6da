//! The values that a snapshot is made of. Numbers are LEB128, and a list starts with its length.

use crate::sim::SimError;
use crate::{Pos, Settings};

pub(super) type Result<T> = std::result::Result<T, SimError>;

pub(super) const DAMAGED: SimError = SimError::BadSnapshot("it is cut short or damaged");

/// Something that a snapshot can hold.
pub(super) trait Wire: Sized {
    fn put(&self, bytes: &mut Vec<u8>);
    /// Reads one from the front of `bytes`.
    fn take(bytes: &mut &[u8]) -> Result<Self>;
}

impl Wire for u64 {
    #[inline]
    fn put(&self, bytes: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        bytes.push(rest as u8);
    }

    #[inline]
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let Some(&byte) = bytes.split_off_first() else { break };
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(DAMAGED)
    }
}

macro_rules! narrow_numbers {
    ($($number:ty),*) => {$(
        impl Wire for $number {
            #[inline]
            fn put(&self, bytes: &mut Vec<u8>) {
                (*self as u64).put(bytes);
            }

            #[inline]
            fn take(bytes: &mut &[u8]) -> Result<Self> {
                u64::take(bytes)?.try_into().map_err(|_| DAMAGED)
            }
        }
    )*};
}
narrow_numbers!(u8, u16, u32, usize);

impl Wire for bool {
    fn put(&self, bytes: &mut Vec<u8>) {
        bytes.push((*self).into());
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Ok(u8::take(bytes)? != 0)
    }
}

impl Wire for String {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        bytes.extend_from_slice(self.as_bytes());
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let length = usize::take(bytes)?;
        let text = bytes.split_off(..length).ok_or(DAMAGED)?;
        String::from_utf8(text.to_vec()).map_err(|_| DAMAGED)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|value| value.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        bool::take(bytes)?.then(|| T::take(bytes)).transpose()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    /// Grows item by item, so a false length runs out of bytes before it takes memory.
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        (0..u64::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Ok((A::take(bytes)?, B::take(bytes)?))
    }
}

/// Stores a struct as its fields, in the order given.
macro_rules! fields {
    ($name:path { $($field:ident),* }) => {
        impl Wire for $name {
            #[inline]
            fn put(&self, bytes: &mut Vec<u8>) {
                $(self.$field.put(bytes);)*
            }

            #[inline]
            fn take(bytes: &mut &[u8]) -> Result<Self> {
                Ok(Self { $($field: Wire::take(bytes)?),* })
            }
        }
    };
}

fields!(Pos { x, y, layer });
fields!(Settings { range, keep_range, lookahead, hidden, always_visible, xray, linger, team, cap });
fields!(crate::scenario::Traits { settings, speed, sense_range, behavior });
fields!(crate::sim::act::Note { count, goal, until });
fields!(crate::sim::act::Jam { wants, tries, way, rest });
fields!(crate::sim::expectations::Progress { total, settled });
fields!(crate::sim::projectiles::Projectile { shot, shoot, group, travelled });

/// Only one that is still flying.
impl Wire for crate::record::Shot {
    fn put(&self, bytes: &mut Vec<u8>) {
        ((self.id, self.fired), (self.shooter, self.target)).put(bytes);
        ((self.from, self.to), self.at).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let ((id, fired), (shooter, target)) = Wire::take(bytes)?;
        let ((from, to), at) = Wire::take(bytes)?;
        let outcome = crate::record::ShotOutcome::Flying;
        Ok(Self { id, fired, shooter, target, from, to, at, outcome })
    }
}

/// The set is stored as the gaps between its ids, which are small.
impl Wire for crate::interest::Memory {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.id, self.sees.len()).put(bytes);
        let mut last = 0;
        for &id in &self.sees {
            id.wrapping_sub(std::mem::replace(&mut last, id)).put(bytes);
        }
        self.lingering.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let (id, mut sees): (u64, Vec<u64>) = Wire::take(bytes)?;
        let mut last = 0u64;
        for gap in &mut sees {
            last = last.wrapping_add(*gap);
            *gap = last;
        }
        Ok(Self { id, sees, lingering: Wire::take(bytes)? })
    }
}
