//! Choosing the vector instructions.

use std::fmt;
use std::str::FromStr;

use super::Portable;
#[cfg(target_arch = "x86_64")]
use super::x86::{Avx2, Avx512};

/// A set of vector instructions. Every level gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Simd {
    /// Plain code, for any processor.
    Portable,
    /// AVX2 with BMI2.
    Avx2,
    /// AVX-512 F, BW, DQ and VL: Skylake servers, Zen 4 and later.
    Avx512,
}

impl Simd {
    const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    /// The fastest level that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// The levels that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&level| Level::at_most(level).simd() == level)
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

/// Reads the names that `Display` writes, in any letter case.
impl FromStr for Simd {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known =
            Self::ALL.into_iter().find(|level| level.to_string().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("`{name}` is not a SIMD level: use portable, avx2 or avx512"))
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

    #[cfg(not(target_arch = "x86_64"))]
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
        }
    }
}
