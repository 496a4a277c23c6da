//! How scenarios did as tests.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::forms::Report;
use crate::commands::Suite;
use crate::record::Failure;
use crate::sim::suite::{Status, Verdict};

/// One line for the file, and one for each failure.
pub(crate) fn verdict_lines(file: &Path, verdict: &Verdict) -> String {
    let (file, passed, failed) = (file.display(), verdict.passed, verdict.failures.len());
    let mut text = match verdict.status {
        Status::Passed => format!("ok     {file}: {passed} held"),
        Status::Failed => format!("FAILED {file}: {passed} held, {failed} failed"),
        Status::Skipped => format!("skip   {file}: no expectations"),
        Status::Error => format!("ERROR  {file}"),
    };
    for (tick, Failure { place, message }) in &verdict.failures {
        text += &format!("\n       {place}: tick {tick}: {message}");
    }
    text
}

impl Report for Suite {
    /// Only the counts: each scenario's lines are printed as it ends.
    fn text(&self) -> String {
        let [passed, failed, skipped] =
            [Status::Passed, Status::Failed, Status::Skipped].map(|status| self.count(status));
        format!("{passed} passed, {failed} failed, {skipped} skipped")
    }

    fn json(&self) -> Value {
        json!({
            "passed": self.count(Status::Passed),
            "failed": self.count(Status::Failed),
            "skipped": self.count(Status::Skipped),
            "errors": self.count(Status::Error),
            "scenarios": Value::from_iter(self.0.iter().map(verdict_json)),
        })
    }
}

fn verdict_json((file, verdict): &(PathBuf, Verdict)) -> Value {
    let failure = |(tick, Failure { place, message }): &(u64, Failure)| json!({ "tick": tick, "place": place, "message": message });
    json!({
        "file": file.to_string_lossy(),
        "status": verdict.status,
        "held": verdict.passed,
        "failures": Value::from_iter(verdict.failures.iter().map(failure)),
        "error": verdict.error,
    })
}
