//! `[[spawn]]` and `set` as they are written.

use schemars::JsonSchema;
use serde::Deserialize;

use super::behavior::BehaviorValue;
use crate::import::{AreaValue, PosValue};
use crate::input::{Key, OneOrTwo, OrFalse, Spanned, Thousandths, Whole};

/// Declares a table with the keys that `[[spawn]]` and `set` share, since `flatten` loses spans.
macro_rules! with_traits {
    ($(#[$about:meta])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$about])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(in crate::scenario) struct $name {
            $($fields)*
            /// How far it sees, in cells. 0 watches nothing. Default 16.
            range: Option<Whole<u8>>,
            /// Steps a tick, rounded to thousandths. Default 1.
            speed: Key<Thousandths>,
            /// What it does. Default "idle".
            #[serde(alias = "behaviour")]
            behavior: Key<BehaviorValue>,
            /// With range 0: how far it looks, and only when its behavior decides.
            sense_range: Key<OrFalse<Whole<u8>>>,
            /// Whoever was in its set last tick stays out to this range.
            keep_range: Option<OrFalse<Whole<u8>>>,
            /// An entity stays in its set for this many ticks after it was last seen.
            linger: Option<OrFalse<Whole<u32>>>,
            /// The members of a team see each other and share their sight.
            team: Option<OrFalse<String>>,
            /// Only team mates know of it.
            hidden: Option<bool>,
            /// It is in every set, unless hidden.
            always_visible: Option<bool>,
            /// It sees through walls.
            xray: Option<bool>,
            /// Only this many of the nearest stay in its set.
            cap: Option<OrFalse<Whole<u32>>>,
            /// It sees what a line from up to this many steps away would. At most 3.
            lookahead: Key<OrFalse<Whole<u8>>>,
        }

        impl $name {
            pub(in crate::scenario) fn traits(&self) -> TraitKeys<'_> {
                TraitKeys {
                    range: self.range,
                    speed: self.speed.as_ref(),
                    behavior: self.behavior.as_ref(),
                    sense_range: self.sense_range.as_ref(),
                    keep_range: self.keep_range,
                    linger: self.linger,
                    team: self.team.as_ref(),
                    hidden: self.hidden,
                    always_visible: self.always_visible,
                    xray: self.xray,
                    cap: self.cap,
                    lookahead: self.lookahead.as_ref(),
                }
            }
        }
    };
}

pub(in crate::scenario) struct TraitKeys<'a> {
    pub range: Option<Whole<u8>>,
    pub speed: Option<&'a Spanned<Thousandths>>,
    pub behavior: Option<&'a Spanned<BehaviorValue>>,
    pub sense_range: Option<&'a Spanned<OrFalse<Whole<u8>>>>,
    pub keep_range: Option<OrFalse<Whole<u8>>>,
    pub linger: Option<OrFalse<Whole<u32>>>,
    pub team: Option<&'a OrFalse<String>>,
    pub hidden: Option<bool>,
    pub always_visible: Option<bool>,
    pub xray: Option<bool>,
    pub cap: Option<OrFalse<Whole<u32>>>,
    pub lookahead: Option<&'a Spanned<OrFalse<Whole<u8>>>>,
}

with_traits! {
    /// An entity, or a group of them.
    struct SpawnTable {
        /// The name of the entity, or of each member of the group. Default "entity".
        pub name: Key<String>,
        /// How many. Default 1, or as many as `rate` gives.
        pub count: Key<Whole<u64>>,
        /// The cell on which they appear.
        pub at: Key<PosValue>,
        /// They appear on random walkable cells in here.
        pub area: Key<AreaValue>,
        /// They appear on random walkable cells of this layer.
        pub layer: Key<Whole<u8>>,
        /// The tick on which they appear, or begin to. Default 0.
        pub tick: Key<Whole<u64>>,
        /// They arrive from `tick` to this tick, inclusive.
        pub until: Key<Whole<u64>>,
        /// Arrivals a tick, or `[first, last]` for a ramp.
        pub rate: Key<OneOrTwo<Thousandths>>,
        /// Each despawns after this many ticks, or a random number in `[least, most]`.
        pub lifetime: Key<OneOrTwo<Whole<u32>>>,
        /// Whether load tests count traffic to this group. Default true.
        pub client: Key<bool>,
    }
}

with_traits! {
    /// Changes every living entity of a name. `false` clears a policy.
    struct SetTable {
        /// Their name.
        pub who: Spanned<String>,
    }
}

with_traits! {
    /// One setting, changed from outside the file.
    struct SettingTable {}
}
