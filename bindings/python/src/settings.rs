//! An entity's settings as keywords, and as a dict.

use layersim::Settings;
use layersim_bindings::Result;
use layersim_bindings::settings::{self, Kind};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use crate::error::OrRaise;

/// New values for some of the settings.
pub struct Keywords(Vec<(String, Option<u64>)>);

impl Keywords {
    pub fn read(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let read = |(name, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
            let name: String = name.extract()?;
            let number = number(&name, &value)?;
            Ok((name, number))
        };
        keywords.into_iter().flatten().map(read).collect::<PyResult<_>>().map(Self)
    }

    pub fn applied_to(&self, old: Settings) -> Result<Settings> {
        self.0.iter().try_fold(old, |old, (name, value)| settings::with(old, name, *value))
    }
}

fn number(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Option<u64>> {
    let kind = settings::kind(name).map_err(|error| PyTypeError::new_err(error.to_string()))?;
    let wrong = |wanted| PyTypeError::new_err(format!("{name} takes {wanted}, not {value:?}"));
    if value.is_none() {
        return Ok(None);
    }
    Ok(Some(match kind {
        Kind::Flag => value.extract::<bool>().map_err(|_| wrong("True or False"))?.into(),
        // A scenario's `cap = false` is no cap, but Python's False is 0.
        _ if value.is_instance_of::<PyBool>() => return Err(wrong("a number or None")),
        Kind::Whole => {
            let number: i128 = value.extract().map_err(|_| wrong("an integer"))?;
            layersim_bindings::numbers::whole(name, number).or_raise()?
        }
        Kind::Factor => {
            settings::hundredths(value.extract().map_err(|_| wrong("a number"))?).or_raise()?
        }
    }))
}

pub fn to_dict<'py>(py: Python<'py>, own: &Settings) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for name in settings::names() {
        let value = settings::get(own, name).or_raise()?;
        match settings::kind(name).or_raise()? {
            Kind::Flag => dict.set_item(name, value == Some(1)),
            Kind::Whole => dict.set_item(name, value),
            Kind::Factor => dict.set_item(name, value.map(|value| value as f64 / 100.0)),
        }?;
    }
    Ok(dict)
}
