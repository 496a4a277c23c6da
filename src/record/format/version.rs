//! The versions of the file: each is read, and the newest is written.

use super::content::{Delta, Header, Keyframe};
use super::v1::values::{self as v1, decode, encode};
use super::v2::values as v2;
use crate::record::fault::Fault;

pub(crate) const NEWEST_VERSION: u32 = Version::NEWEST as u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    V1 = 1,
    V2 = 2,
}

/// Each `take_` takes one value from the front of `bytes`.
impl Version {
    pub(crate) const ALL: [Self; 2] = [Self::V1, Self::V2];
    pub(crate) const NEWEST: Self = Self::ALL[Self::ALL.len() - 1];

    pub(crate) fn take_header(self, bytes: &mut &[u8]) -> Result<Header, Fault> {
        match self {
            Self::V1 => v2::Header::from(decode::<v1::Header>(bytes)?).try_into(),
            Self::V2 => decode::<v2::Header>(bytes)?.try_into(),
        }
    }

    pub(crate) fn take_keyframe(self, bytes: &mut &[u8]) -> Result<Keyframe, Fault> {
        match self {
            Self::V1 => v2::Keyframe::from(decode::<v1::Keyframe>(bytes)?).try_into(),
            Self::V2 => decode::<v2::Keyframe>(bytes)?.try_into(),
        }
    }

    pub(crate) fn take_delta(self, bytes: &mut &[u8]) -> Result<Delta, Fault> {
        match self {
            Self::V1 => v2::Delta::from(decode::<v1::Delta>(bytes)?).try_into(),
            Self::V2 => decode::<v2::Delta>(bytes)?.try_into(),
        }
    }
}

impl Header {
    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        encode(&v2::Header::from(self), out);
    }
}

impl Keyframe {
    pub(crate) fn put(self, out: &mut Vec<u8>) {
        encode(&v2::Keyframe::from(self), out);
    }
}

impl Delta {
    pub(crate) fn put(self, out: &mut Vec<u8>) {
        encode(&v2::Delta::from(self), out);
    }
}
