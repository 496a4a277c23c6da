//! The two forms that every result has.

use serde_json::{Value, json};

use crate::record::Loss;

pub(crate) trait Report {
    /// For people, with no line end after it.
    fn text(&self) -> String;

    /// What `--json` prints.
    fn json(&self) -> Value;
}

pub(super) fn lost(losses: &[Loss]) -> Value {
    losses.iter().map(|loss| json!({ "from": loss.first_tick(), "to": loss.last_tick() })).collect()
}
