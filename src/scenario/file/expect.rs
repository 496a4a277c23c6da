//! `[[expect]]` as it is written.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::import::{AreaValue, PosValue};
use crate::input::{OptionalKey, Spanned, Whole, named_value};
use crate::scenario::plan::ShotEnding;

/// One check, on a tick or over a span.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct ExpectTable {
    /// The tick that is checked, or the first.
    pub tick: Spanned<Whole<u64>>,
    /// The last tick of the span.
    pub until: OptionalKey<Whole<u64>>,
    /// One tick of the span is enough. Default false: it must hold on all.
    pub once: OptionalKey<bool>,
    /// `[a, b]`: every a sees every b.
    #[schemars(with = "Option<[String; 2]>")]
    pub sees: OptionalKey<Vec<Spanned<String>>>,
    /// `[a, b]`: no a sees any b.
    #[schemars(with = "Option<[String; 2]>")]
    pub not_sees: OptionalKey<Vec<Spanned<String>>>,
    pub at: OptionalKey<AtTable>,
    pub count: OptionalKey<CountTable>,
    pub hits: OptionalKey<HitsTable>,
    pub shots: OptionalKey<ShotsTable>,
    pub deliveries: OptionalKey<DeliveriesTable>,
}

/// Every entity of a name stands on a cell.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct AtTable {
    pub who: Spanned<String>,
    pub pos: Spanned<PosValue>,
}

/// Declares a table that counts something and bounds the number.
macro_rules! with_bounds {
    ($(#[$about:meta])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$about])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(in crate::scenario) struct $name {
            $($fields)*
            /// Exactly this many. With none of `is`, `min` and `max`: at least one.
            is: Option<Whole<u64>>,
            /// At least this many.
            min: Option<Whole<u64>>,
            /// At most this many.
            max: Option<Whole<u64>>,
        }

        impl $name {
            /// `is`, `min` and `max`.
            pub(in crate::scenario) fn bounds(&self) -> [Option<u64>; 3] {
                [self.is, self.min, self.max].map(|bound| bound.map(|whole| whole.0))
            }
        }
    };
}

with_bounds! {
    /// The number of living entities of a name.
    struct CountTable {
        pub who: Spanned<String>,
        /// Only those in here.
        pub area: OptionalKey<AreaValue>,
        /// Only those on this layer.
        pub layer: OptionalKey<Whole<u8>>,
        /// Only those in the set of some entity of this name.
        pub seen_by: OptionalKey<String>,
    }
}

with_bounds! {
    /// The number of hits, summed over the span.
    struct HitsTable {
        /// Only those by shooters of this name.
        pub by: OptionalKey<String>,
        /// Only those on entities of this name.
        pub on: OptionalKey<String>,
    }
}

with_bounds! {
    /// The number of shots that end, summed over the span.
    struct ShotsTable {
        /// Only those by shooters of this name.
        pub by: OptionalKey<String>,
        /// Only those that end so: "hit", "miss" or "blocked".
        pub outcome: Option<OutcomeValue>,
        /// Only those that end on this cell.
        pub at: OptionalKey<PosValue>,
    }
}

named_value!(
    OutcomeValue(ShotEnding),
    "outcome",
    [("hit", ShotEnding::Hit), ("miss", ShotEnding::Miss), ("blocked", ShotEnding::Blocked)]
);

with_bounds! {
    /// The number of deliveries of broadcasts, summed over the span.
    struct DeliveriesTable {
        /// Only those from senders of this name.
        pub from: OptionalKey<String>,
        /// Only those to entities of this name.
        pub to: OptionalKey<String>,
        /// Only those of this message.
        pub message: OptionalKey<String>,
    }
}
