//! The versions of the file: each is read, and the newest is written.

use super::content::{Delta, Header, Keyframe};
use super::v1::values as v1;
use crate::record::fault::Fault;

pub(crate) const NEWEST_VERSION: u32 = Version::NEWEST as u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    V1 = 1,
}

/// Each `take_` takes one value from the front of `bytes`.
impl Version {
    pub(crate) const ALL: [Self; 1] = [Self::V1];
    pub(crate) const NEWEST: Self = Self::ALL[Self::ALL.len() - 1];

    pub(crate) fn take_header(self, bytes: &mut &[u8]) -> Result<Header, Fault> {
        match self {
            Self::V1 => v1::decode::<v1::Header>(bytes)?.try_into(),
        }
    }

    pub(crate) fn take_keyframe(self, bytes: &mut &[u8]) -> Result<Keyframe, Fault> {
        match self {
            Self::V1 => v1::decode::<v1::Keyframe>(bytes)?.try_into(),
        }
    }

    pub(crate) fn take_delta(self, bytes: &mut &[u8]) -> Result<Delta, Fault> {
        match self {
            Self::V1 => v1::decode::<v1::Delta>(bytes)?.try_into(),
        }
    }
}

impl Header {
    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        v1::encode(&v1::Header::from(self), out);
    }
}

impl Keyframe {
    pub(crate) fn put(self, out: &mut Vec<u8>) {
        v1::encode(&v1::Keyframe::from(self), out);
    }
}

impl Delta {
    pub(crate) fn put(self, out: &mut Vec<u8>) {
        v1::encode(&v1::Delta::from(self), out);
    }
}
