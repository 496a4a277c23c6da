//! An entity's settings as a table.

use layersim::Settings;
use layersim_bindings::Result;
use layersim_bindings::settings::{self, Kind};

use crate::call::{Argument, Call};
use crate::value::{Reply, Value};

/// As in a scenario.
pub const USUAL: Settings = Settings::new(16);

/// `old` with the changes in the next argument. As in a scenario, `false` turns one off.
pub fn changed(old: Settings, call: &mut Call) -> Result<Settings> {
    call.fields("the settings")?.into_iter().try_fold(old, |old, (name, value)| {
        let number = match (settings::kind(&name)?, value) {
            (_, Value::Flag(false)) => None,
            (Kind::Flag, value) => Some(bool::read(value, &name)?.into()),
            (Kind::Whole, value) => Some(u64::read(value, &name)?),
            (Kind::Factor, value) => Some(settings::hundredths(f64::read(value, &name)?)?),
        };
        settings::with(old, &name, number)
    })
}

pub fn to_table(own: &Settings) -> Result<Reply> {
    let field = |name| {
        let value = match (settings::kind(name)?, settings::get(own, name)?) {
            (Kind::Whole, Some(number)) => Reply::Whole(number),
            (Kind::Factor, Some(hundredths)) => Reply::Number(hundredths as f64 / 100.0),
            (_, flag) => Reply::Flag(flag == Some(1)),
        };
        Ok((name, value))
    };
    settings::names().map(field).collect::<Result<_>>().map(Reply::Fields)
}
