//! An entity's settings by name, from the engine's own table of them.
//!
//! Values are whole numbers, as in `Settings`: a flag is 0 or 1, phases are bits, and a prominence
//! counts hundredths.

use layersim::Settings;
use layersim::for_bindings::{self, SETTINGS, Setting};

use crate::{Error, Result, names};

/// How a language should present a setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// True or false.
    Flag,
    /// A whole number.
    Whole,
    /// A number such as 1.5. See [`hundredths`].
    Factor,
}

fn find(name: &str) -> Result<&'static Setting> {
    names::choose("setting", name, SETTINGS.iter().map(|setting| (setting.name, setting)))
}

/// The name of every setting, `range` first.
pub fn names() -> impl Iterator<Item = &'static str> {
    SETTINGS.iter().map(|setting| setting.name)
}

/// How a language should present the setting.
pub fn kind(name: &str) -> Result<Kind> {
    Ok(match find(name)? {
        Setting { most: 1, .. } => Kind::Flag,
        Setting { name: "prominence", .. } => Kind::Factor,
        _ => Kind::Whole,
    })
}

/// A setting's value. One that can be absent, such as `team`, gives `None` when it is off.
pub fn get(settings: &Settings, name: &str) -> Result<Option<u64>> {
    Ok((find(name)?.get)(settings))
}

/// `settings` with one changed. `None` turns it off.
pub fn with(settings: Settings, name: &str, value: Option<u64>) -> Result<Settings> {
    let Setting { most, set, .. } = find(name)?;
    if let Some(value) = value.filter(|value| value > most) {
        return Err(Error::argument(format!("{value} is too large for `{name}`")));
    }
    let settings = set(settings, value);
    for_bindings::check(&settings)?;
    Ok(settings)
}

/// The settings that are not off.
pub fn in_use(settings: Settings) -> impl Iterator<Item = (&'static str, u64)> {
    SETTINGS.iter().filter_map(move |Setting { name, get, .. }| {
        let value = get(&settings).filter(|&value| Some(value) != get(&Settings::new(0)))?;
        Some((*name, value))
    })
}

/// The value of a [`Kind::Factor`], to the nearest hundredth.
pub fn hundredths(factor: f64) -> Result<u64> {
    if (0.01..=100.0).contains(&factor) {
        return Ok((factor * 100.0).round() as u64);
    }
    Err(Error::argument(format!("a prominence is from 0.01 to 100, which {factor} is not")))
}
