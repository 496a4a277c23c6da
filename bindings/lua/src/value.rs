//! Values on their way from Lua and to it, which Rust owns.

use std::fmt;

use layersim::{Members, Pos};
use layersim_bindings::Lists;

use crate::object::{Object, Slot};

/// Past this, two ids could be one number.
pub const MOST_WHOLE: i64 = if cfg!(feature = "luajit") { (1 << 53) - 1 } else { i64::MAX };

/// An argument that is no table and no object.
#[derive(Clone)]
pub enum Value {
    Nil,
    Flag(bool),
    /// Also a float such as 2.0.
    Integer(i64),
    Number(f64),
    Text(Vec<u8>),
    /// The name of its type.
    Other(&'static str),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Flag(flag) => flag.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Text(_) => f.write_str("a string"),
            Self::Other(kind) => write!(f, "a {kind}"),
        }
    }
}

/// A result.
pub enum Reply {
    Nil,
    Flag(bool),
    Whole(u64),
    Number(f64),
    Text(Vec<u8>),
    List(Vec<u64>),
    Fields(Vec<(&'static str, Reply)>),
    Object(Slot),
}

/// The results of a call.
pub type Replies = Vec<Reply>;

impl Reply {
    pub fn text(text: impl fmt::Display) -> Self {
        Self::Text(text.to_string().into())
    }

    pub fn object(object: Object) -> Self {
        Self::Object(Some(Box::new(object)))
    }

    pub fn members(members: Members<'_>) -> Self {
        let mut ids = Vec::with_capacity(members.len());
        // `collect` would not use the engine's vector instructions.
        members.for_each(|id| ids.push(id));
        Self::List(ids)
    }

    pub fn lists(Lists { starts, ids }: Lists) -> Self {
        let starts = starts.into_iter().map(|start| start as u64 + 1).collect();
        Self::Fields(vec![("starts", Self::List(starts)), ("ids", Self::List(ids))])
    }

    pub fn position(at: Pos) -> Replies {
        coordinates(at).map(Self::Whole).into()
    }
}

pub fn coordinates(at: Pos) -> [u64; 3] {
    [at.x.into(), at.y.into(), at.layer.into()]
}
