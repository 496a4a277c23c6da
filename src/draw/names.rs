//! Entities' names, numbered so that one has the same colour and shape in every picture and page.

use indexmap::set::{IndexSet, Slice};
use rustc_hash::FxBuildHasher;

use crate::input::InputError;

#[derive(Default)]
pub(crate) struct Names(IndexSet<String, FxBuildHasher>);

impl Names {
    /// Starts with a scenario's names, whose numbers then do not depend on the ticks shown.
    pub(crate) fn new(known: Option<&[String]>) -> Self {
        Self(known.into_iter().flatten().cloned().collect())
    }

    pub(crate) fn number(&mut self, name: &str) -> u32 {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.into()).0) as u32
    }

    pub(crate) fn texts(&self) -> &Slice<String> {
        self.0.as_slice()
    }
}

/// The error for a `flag` that matched no entity. `known` are the scenario's names.
pub(crate) fn nobody(flag: &str, who: &str, known: Option<&[String]>, place: &str) -> InputError {
    let is_id = who.parse::<u64>().is_ok();
    match known.filter(|known| !is_id && !known.iter().any(|name| name == who)) {
        Some(known) => {
            InputError::new(format!("{flag}: nobody is named `{who}`")).suggesting(who, known)
        }
        None => InputError::new(format!("{flag}: `{who}` is nobody's name or id {place}")),
    }
}
