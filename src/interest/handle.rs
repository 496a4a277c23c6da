//! The two ways to name an entity.

use std::fmt;

use crate::simd::Plain;

/// Room for three times the limit of entities: the living, those removed since the last update,
/// and those whom its leaves still name.
const INDEX_BITS: u32 = 24;
pub(crate) const INDEXES: usize = 1 << INDEX_BITS;
pub(crate) const GENERATIONS: u16 = 1 << (32 - INDEX_BITS);

/// Names an entity of one [`Interest`](crate::Interest) without the hash lookup that an id needs.
///
/// It goes stale when its entity is removed. A stale handle is refused for at least the next
/// 500,000 removals; after those it may come to name another entity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Handle(u32);

// SAFETY: it is a `u32`, of any value.
#[allow(unsafe_code)]
unsafe impl Plain for Handle {}

impl Handle {
    /// Index 0 is never given out, so zeroed memory names nobody.
    pub(crate) const NOBODY: Self = Self(0);

    #[inline]
    pub(crate) fn new(index: usize, generation: u16) -> Self {
        Self(index as u32 | u32::from(generation) << INDEX_BITS)
    }

    /// A small number for indexing your own arrays. No two living entities share one, and a
    /// removed entity keeps its own through the update that reports its removal.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize % INDEXES
    }

    /// For hashing and sorting.
    #[inline]
    pub(crate) fn to_bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn generation(self) -> u16 {
        (self.0 >> INDEX_BITS) as u16
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle({}v{})", self.index(), self.generation())
    }
}

/// An entity's `u64` id, or its [`Handle`].
pub trait Key: Copy + Sealed {}

impl Key for u64 {}
impl Key for Handle {}

pub enum Name {
    Id(u64),
    Handle(Handle),
}

pub trait Sealed: Sync {
    fn name(self) -> Name;
}

impl Sealed for u64 {
    #[inline]
    fn name(self) -> Name {
        Name::Id(self)
    }
}

impl Sealed for Handle {
    #[inline]
    fn name(self) -> Name {
        Name::Handle(self)
    }
}
