//! `[[spawn]]` and `set` as they are written.

use schemars::JsonSchema;
use serde::Deserialize;

use super::behavior::BehaviorValue;
use super::setting::{PartyName, PhaseNames, Priority, Prominence, SettingValue, TeamName};
use crate::import::{AreaValue, PosValue};
use crate::input::{
    InputError, OneOrTwo, OptionalKey, OrFalse, Source, Spanned, Thousandths, Whole,
};
use crate::interest::settings::{SettingsChange, each_setting};
use crate::scenario::plan::{MAX_SPEED, Plan};

/// Declares a table with a key for each setting, since `flatten` loses spans.
macro_rules! with_settings {
    ({ $(#[$about:meta])* struct $name:ident { $($fields:tt)* } } $(
        $(#[$key_about:meta])*
        $key:ident, $with:ident: $type:ty = $off:expr, as $written:ty
        $(, most $most:expr)? $(, label $label:literal)? $(, shown by $shown:ident)?;
    )*) => {
        $(#[$about])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(in crate::scenario) struct $name {
            $($fields)*
            $(
                $(#[$key_about])*
                $(#[schemars(extend("maximum" = $most))])?
                $key: OptionalKey<$written>,
            )*
        }

        impl SettingKeys for $name {
            fn settings(&self, source: &Source, plan: &mut Plan) -> Result<SettingsChange, InputError> {
                let mut change = SettingsChange::default();
                $(if let Some(written) = &self.$key {
                    let here = |cause| source.error(written.span.clone(), cause);
                    let value: $type = written.stored(plan).map_err(here)?.map_or($off, Into::into);
                    $(if value > $most {
                        return Err(here(format!("`{}` is at most {}", stringify!($key), $most)));
                    })?
                    change.$key = Some(value);
                })*
                Ok(change)
            }
        }
    };
}
pub(super) use with_settings;

/// As `with_settings`, with the other keys that `[[spawn]]` and `set` share.
macro_rules! with_traits {
    ({ $(#[$about:meta])* struct $name:ident { $($fields:tt)* } } $($settings:tt)*) => {
        with_settings! {
            {
                $(#[$about])*
                struct $name {
                    $($fields)*
                    /// Steps a tick, rounded to thousandths. Default 1.
                    #[schemars(extend("maximum" = MAX_SPEED / 1000))]
                    speed: OptionalKey<Thousandths>,
                    /// What it does. Default "idle".
                    #[serde(alias = "behaviour")]
                    behavior: OptionalKey<BehaviorValue>,
                    /// With range 0: how far it looks, and only when its behavior decides.
                    sense_range: OptionalKey<OrFalse<Whole<u8>>>,
                }
            }
            $($settings)*
        }

        impl TraitTable for $name {
            fn traits(&self) -> TraitKeys<'_> {
                let Self { speed, behavior, sense_range, .. } = self;
                TraitKeys { speed, behavior, sense_range }
            }
        }
    };
}

/// A table with a range and the policies.
pub(in crate::scenario) trait SettingKeys {
    /// Names that are new are added to `plan`.
    fn settings(&self, source: &Source, plan: &mut Plan) -> Result<SettingsChange, InputError>;
}

/// A table that says what entities are like.
pub(in crate::scenario) trait TraitTable: SettingKeys {
    fn traits(&self) -> TraitKeys<'_>;
}

/// The traits that are not [`Settings`](crate::Settings).
pub(in crate::scenario) struct TraitKeys<'a> {
    pub speed: &'a OptionalKey<Thousandths>,
    pub behavior: &'a OptionalKey<BehaviorValue>,
    pub sense_range: &'a OptionalKey<OrFalse<Whole<u8>>>,
}

each_setting!(with_traits! {
    /// An entity, or a group of them.
    struct SpawnTable {
        /// The name of the entity, or of each member of the group. Default "entity".
        pub name: OptionalKey<String>,
        /// How many. Default 1, or as many as `rate` gives.
        pub count: OptionalKey<Whole<u64>>,
        /// The cell on which they appear.
        pub at: OptionalKey<PosValue>,
        /// They appear on random walkable cells in here.
        pub area: OptionalKey<AreaValue>,
        /// They appear on random walkable cells of this layer.
        pub layer: OptionalKey<Whole<u8>>,
        /// The tick on which they appear, or begin to. Default 0.
        pub tick: OptionalKey<Whole<u64>>,
        /// They arrive from `tick` to this tick, inclusive.
        pub until: OptionalKey<Whole<u64>>,
        /// Arrivals a tick, or `[first, last]` for a ramp.
        pub rate: OptionalKey<OneOrTwo<Thousandths>>,
        /// Each despawns after this many ticks, or a random number in `[least, most]`.
        pub lifetime: OptionalKey<OneOrTwo<Whole<u32>>>,
        /// Whether load tests count traffic to this group. Default true.
        pub client: OptionalKey<bool>,
    }
});

each_setting!(with_traits! {
    /// Changes every living entity of a name. `false` clears a policy.
    struct SetTable {
        /// Their name.
        pub who: Spanned<String>,
    }
});

each_setting!(with_traits! {
    /// One setting, changed from outside the file.
    struct SettingTable {}
});
