//! What the crates in `bindings/` need besides the public API. No other program may rely on it.

use crate::interest::settings::each_setting;
use crate::interest::{Interest, InterestError, Pin, Settings};
use crate::map::{Cell, Edit};

/// The built-in cells, by the names that map files give them.
pub const CELLS: [(&str, Cell); 10] = crate::import::CELL_NAMES;

/// One row of the table of settings, with its value as a whole number.
#[derive(Debug)]
pub struct Setting {
    pub name: &'static str,
    /// The greatest value of its type.
    pub most: u64,
    /// `None` for a setting such as `team` when it is off.
    pub get: fn(&Settings) -> Option<u64>,
    /// `None` turns it off. A value must be at most `most`.
    pub set: fn(Settings, Option<u64>) -> Settings,
}

trait Whole {
    const MOST: u64;
    fn widen(self) -> Option<u64>;
    fn narrow(value: u64) -> Self;
}

macro_rules! whole {
    ($($type:ty),*) => {$(
        impl Whole for $type {
            const MOST: u64 = Self::MAX as u64;
            fn widen(self) -> Option<u64> {
                Some(self.into())
            }
            fn narrow(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}
whole!(u8, u16, u32, u64);

impl Whole for bool {
    const MOST: u64 = 1;
    fn widen(self) -> Option<u64> {
        Some(self.into())
    }
    fn narrow(value: u64) -> Self {
        value != 0
    }
}

impl<T: Whole> Whole for Option<T> {
    const MOST: u64 = T::MOST;
    fn widen(self) -> Option<u64> {
        self?.widen()
    }
    fn narrow(value: u64) -> Self {
        Some(T::narrow(value))
    }
}

macro_rules! list_settings {
    ({} $(
        $(#[$about:meta])*
        $key:ident, $with:ident: $type:ty = $off:expr, as $written:ty
        $(, most $most:expr)? $(, label $label:literal)? $(, shown by $shown:ident)?;
    )*) => {
        pub const SETTINGS: &[Setting] = &[$(Setting {
            name: stringify!($key),
            most: <$type>::MOST,
            get: |settings| settings.$key.widen(),
            set: |settings, value| settings.$with(value.map_or($off, Whole::narrow)),
        },)*];
    };
}
each_setting!(list_settings! {});

/// Whether an `Interest` would take these settings.
pub fn check(settings: &Settings) -> Result<(), InterestError> {
    settings.check()
}

/// The known name that `written` is most likely a misspelling of.
pub fn nearest(written: &str, known: &[&str]) -> Option<String> {
    crate::input::nearest(written, known)
}

/// The edits that the last update took up.
pub fn edits(interest: &Interest) -> &[Edit] {
    interest.edits()
}

/// Each pin that the last update set or cleared, with its watcher and its target.
pub fn changed_pins(interest: &Interest) -> Vec<(u64, u64, Option<Pin>)> {
    interest.changed_pins()
}
