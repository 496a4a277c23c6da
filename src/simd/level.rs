//! Choosing the vector instructions.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::Portable;
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};

/// A set of vector instructions. Every level gives the same results.
///
/// Levels are ordered by the width of their vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// Plain code, for any processor.
    Portable,
    /// AVX2 with BMI2.
    Avx2,
    /// AVX-512 F, BW, DQ and VL: Skylake servers, Zen 4 and later.
    Avx512,
    /// NEON, which every 64-bit Arm server has.
    Neon,
}

impl Simd {
    /// Narrowest first. The variants are not in this order, since casts show their numbers.
    const ALL: [Self; 4] = [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512];

    /// The fastest level that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// The levels that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&level| Level::at_most(level).simd() == level)
    }
}

impl Ord for Simd {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |level: &Self| Self::ALL.iter().position(|it| it == level);
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Simd {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        })
    }
}

/// Reads the names that `Display` writes, in any letter case.
impl FromStr for Simd {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known =
            Self::ALL.into_iter().find(|level| level.to_string().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            format!("`{name}` is not a SIMD level: use portable, neon, avx2 or avx512")
        })
    }
}

/// A level that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// Runs `$body` with `$lanes` bound to the level's [`Lanes`](super::Lanes).
macro_rules! with_lanes {
    ($level:expr, $lanes:ident => $body:expr) => {
        match $level {
            $crate::simd::Level::Portable($lanes) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2($lanes) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512($lanes) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon($lanes) => $body,
        }
    };
}
pub(crate) use with_lanes;

impl Level {
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn at_most(simd: Simd) -> Self {
        let avx512 = Avx512::detect().filter(|_| simd >= Simd::Avx512).map(Self::Avx512);
        let avx2 = Avx2::detect().filter(|_| simd >= Simd::Avx2).map(Self::Avx2);
        avx512.or(avx2).unwrap_or(Self::Portable(Portable))
    }

    #[cfg(target_arch = "aarch64")]
    pub(crate) fn at_most(simd: Simd) -> Self {
        Neon::detect().filter(|_| simd >= Simd::Neon).map_or(Self::Portable(Portable), Self::Neon)
    }

    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    pub(crate) fn at_most(_: Simd) -> Self {
        Self::Portable(Portable)
    }

    pub(crate) fn simd(self) -> Simd {
        match self {
            Self::Portable(_) => Simd::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Simd::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Simd::Avx512,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Simd::Neon,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_keep_their_names_and_numbers_and_are_ordered_by_width() {
        let levels = ["portable", "NEON", "avx2", "avx512"].map(|name| name.parse().unwrap());
        assert_eq!(levels.map(|level: Simd| level as u8), [0, 3, 1, 2]);
        assert!(levels.is_sorted_by(|narrow, wide| narrow < wide));
    }

    #[test]
    fn a_level_of_another_processor_gives_the_widest_within_it() {
        let given = Simd::ALL.map(|most| Level::at_most(most).simd());
        if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
            assert_eq!(given, [Simd::Portable, Simd::Neon, Simd::Neon, Simd::Neon]);
        } else {
            assert_eq!(given[..2], [Simd::Portable; 2]);
        }
    }
}
