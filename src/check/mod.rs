//! Describes a map or a scenario, and finds its mistakes.

mod mistakes;
mod parts;
mod report;

use std::path::Path;

use parts::Parts;
use report::Report;

use crate::import::{self, InputError};

pub(crate) fn check(path: &Path) -> Result<Report, InputError> {
    let loaded = import::load(path)?;
    let parts = Parts::new(&loaded.map);
    let mut report = Report::new(&loaded, &parts);
    report.warnings.extend(mistakes::find(&loaded, &parts, &[]));
    Ok(report)
}
