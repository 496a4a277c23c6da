//! What every reader of users' files shares: their text, the values in it, and errors that point
//! into it.

// Some of it is here for scenarios and commands, which are features of their own.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod error;
mod files;
mod parse;
mod shapes;
mod source;
mod suggest;
mod values;

pub(crate) use error::printable;
pub use error::{InputError, Warning};
pub(crate) use files::{FileReader, MAX_MAP_BYTES, MAX_SCENARIO_BYTES};
pub(crate) use shapes::{AnyCase, OneOrMore, OneOrTwo, OrFalse, ShortOr, Thousandths};
pub(crate) use source::{Source, Span};
pub(crate) use suggest::{any_case, choose, nearest, quoted_list, same_name};
pub(crate) use values::{OptionalKey, Spanned, Whole, WholeVisitor, named_value, names_schema};
