//! How far an entity sees, and its policies.

use super::{InterestError, MAX_LOOKAHEAD, MAX_PROMINENCE, MAX_SIZE};

/// Describes each setting, once. It calls the macro `$then` with its own arguments in braces, and
/// then these rows:
///
/// `key, its builder: type = value when off, as how a scenario writes it`
///
/// A row may add `most` and a limit, `label` and the viewer's words for it, and `shown by` and a
/// function that makes its value readable. Its comment serves both the API and the schema. The
/// types after `as` are known only to `scenario`.
macro_rules! each_setting {
    ($then:ident! $arguments:tt) => {
        $then! {
            $arguments
            /// How far it sees, in cells. 0 watches nothing, but can be seen. In a scenario the
            /// default is 16.
            range, with_range: u8 = 0, as Whole<u8>;
            /// Whoever was in its set last tick is measured against this, if it is larger than
            /// the range. 0 turns it off.
            keep_range, with_keep_range: u8 = 0, as OrFalse<Whole<u8>>;
            /// A line counts as clear if it is so between any cells within this many link steps
            /// of its ends. At most 3; 0 turns it off.
            lookahead, with_lookahead: u8 = 0, as OrFalse<Whole<u8>>,
                most $crate::interest::MAX_LOOKAHEAD;
            /// It is concealed: only its team, its party and pins reveal it.
            hidden, with_hidden: bool = false, as bool;
            /// It is in every watcher's set, unless it is concealed.
            always_visible, with_always_visible: bool = false, as bool;
            /// It sees through walls: only the range counts.
            xray, with_xray: bool = false, as bool;
            /// An entity stays in its set for this many ticks after it was last seen. 0 turns it
            /// off.
            linger, with_linger: u32 = 0, as OrFalse<Whole<u32>>;
            /// The members of a team see each other and share their direct sight. A scenario names
            /// its teams; a program gives each any number.
            team, with_team: Option<u32> = None, as OrFalse<TeamName>, label "in a team";
            /// Only this many of the nearest stay in its set; ties go to the lower id.
            cap, with_cap: Option<u32> = None, as OrFalse<Whole<u32>>;
            /// Watchers see it from this many times their range, up to 255 cells. A scenario gives
            /// a number from 0.01 to 100, and a program gives that in hundredths.
            prominence, with_prominence: u16 = 100, as OrFalse<Prominence>, shown by factor;
            /// A line to it may end at any cell within this many link steps of it. At most 3.
            size, with_size: u8 = 0, as OrFalse<Whole<u8>>, most $crate::interest::MAX_SIZE;
            /// The phases that it is in. A scenario lists their names. A program gives each phase
            /// a bit, of which the lowest is the default, `main`.
            phases, with_phases: u64 = 1, as OrFalse<PhaseNames>, shown by phase_list;
            /// The phases that it can see into. By default, those that it is in.
            sees_phases, with_sees_phases: Option<u64> = None, as OrFalse<PhaseNames>,
                shown by phase_list;
            /// From 1 to 255, and 10 by default. Under a `cap`, twice the priority counts as half
            /// the distance.
            priority, with_priority: u8 = 10, as OrFalse<Priority>;
            /// The members of a party are in each other's sets, and share no sight. A scenario
            /// names its parties; a program gives each any number.
            party, with_party: Option<u32> = None, as OrFalse<PartyName>, label "in a party";
        }
    };
}
#[cfg(feature = "sim")]
pub(crate) use each_setting;

macro_rules! define_settings {
    ({} $(
        $(#[$about:meta])*
        $key:ident, $with:ident: $type:ty = $off:expr, as $written:ty
        $(, most $most:expr)? $(, label $label:literal)? $(, shown by $shown:ident)?;
    )*) => {
        /// An entity's range and policies. Every policy starts out off.
        ///
        /// They combine in this order: direct sight (`hidden`, the phases, `keep_range`,
        /// `prominence`, `xray`, `lookahead`, `size`), `team`, `linger`, `cap` with `priority`, and
        /// last `always_visible` and `party`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[must_use]
        pub struct Settings {
            $(pub(crate) $key: $type,)*
        }

        impl Settings {
            pub(crate) const OFF: Self = Self { $($key: $off,)* };

            $(
                $(#[$about])*
                pub const fn $with(self, $key: $type) -> Self {
                    Self { $key, ..self }
                }

                #[doc = concat!("See [`Settings::", stringify!($with), "`].")]
                pub const fn $key(&self) -> $type {
                    self.$key
                }
            )*

            /// Each setting's key and value.
            #[cfg(feature = "sim")]
            pub(crate) fn values(&self) -> Vec<(&'static str, serde_json::Value)> {
                self.readable_values(&[])
            }

            #[cfg(feature = "sim")]
            fn readable_values(&self, phases: &[String]) -> Vec<(&'static str, serde_json::Value)> {
                vec![$({
                    let value = self.$key;
                    $(let value = $shown(value, phases);)?
                    (stringify!($key), serde_json::json!(value))
                },)*]
            }

            /// A few words for each policy that is on. `phases` are the names that are known.
            #[cfg(feature = "cli")]
            pub(crate) fn labels(&self, phases: &[String]) -> Vec<String> {
                let [own, off] = [self.with_range(0), Self::OFF].map(|it| it.readable_values(phases));
                let words: &[&[&str]] = &[$(&[$($label)?],)*];
                let rows = own.into_iter().zip(off).zip(words).filter(|((own, off), _)| own != off);
                rows.map(|(((key, value), _), words)| label(key, value, words)).collect()
            }
        }

        /// New values for some of the settings.
        #[cfg(feature = "sim")]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) struct SettingsChange {
            $(pub(crate) $key: Option<$type>,)*
        }

        #[cfg(feature = "sim")]
        impl SettingsChange {
            pub(crate) fn applied_to(&self, old: Settings) -> Settings {
                Settings { $($key: self.$key.unwrap_or(old.$key),)* }
            }
        }
    };
}

each_setting!(define_settings! {});

#[cfg(feature = "cli")]
fn label(key: &str, value: serde_json::Value, own_words: &[&str]) -> String {
    use serde_json::Value;
    match (own_words, value) {
        ([], Value::Bool(_)) => key.into(),
        ([], Value::Array(names)) => {
            format!("{key} [{}]", Vec::from_iter(names.iter().filter_map(Value::as_str)).join(", "))
        }
        ([], value) => format!("{key} {value}"),
        (words, _) => words.concat(),
    }
}

/// The name of the lowest bit of the phases.
#[cfg(feature = "sim")]
pub(crate) const MAIN_PHASE: &str = "main";

#[cfg(feature = "sim")]
fn factor(hundredths: u16, _: &[String]) -> f64 {
    f64::from(hundredths) / 100.0
}

/// A phase whose name is not known goes by its bit.
#[cfg(feature = "sim")]
fn phase_list(bits: impl Into<Option<u64>>, names: &[String]) -> Option<Vec<String>> {
    let name = |bit: usize| match names.get(bit) {
        Some(name) => name.clone(),
        None if bit == 0 => MAIN_PHASE.into(),
        None => format!("phase {bit}"),
    };
    bits.into().map(|bits| (0..64).filter(|bit| bits >> bit & 1 == 1).map(name).collect())
}

/// How far a watcher with `range` sees an entity of this `prominence`.
#[inline(always)]
pub(super) fn range_for(range: u8, prominence: u16) -> u8 {
    (u32::from(range) * u32::from(prominence) / 100).min(255) as u8
}

impl Settings {
    /// Sees `range` cells far. Range 0 watches nothing, but can be seen.
    pub const fn new(range: u8) -> Self {
        Self::OFF.with_range(range)
    }

    pub(crate) fn check(&self) -> Result<(), InterestError> {
        match *self {
            Self { lookahead, .. } if lookahead > MAX_LOOKAHEAD => {
                Err(InterestError::Lookahead(lookahead))
            }
            Self { size, .. } if size > MAX_SIZE => Err(InterestError::Size(size)),
            Self { prominence, .. } if !(1..=MAX_PROMINENCE).contains(&prominence) => {
                Err(InterestError::Prominence(prominence))
            }
            Self { priority: 0, .. } => Err(InterestError::PriorityZero),
            _ => Ok(()),
        }
    }

    /// The phases that it sees into now.
    #[inline]
    pub(crate) const fn sees_into(&self) -> u64 {
        if let Some(phases) = self.sees_phases { phases } else { self.phases }
    }

    /// Whether it is in any of `phases`.
    #[cfg(feature = "sim")]
    pub(crate) fn shares(&self, phases: u64) -> bool {
        self.phases & phases != 0
    }

    /// Whether a member's set can differ from that of its team, which has this `linger`.
    pub(super) fn needs_own_row(&self, linger: u32) -> bool {
        self.linger != linger
            || self.cap.is_some()
            || self.party.is_some()
            || self.sees_into() != Self::OFF.phases
    }

    /// The farthest that direct sight of `target` can go, and never less than [`Self::reach`].
    #[cfg(feature = "cli")]
    pub(crate) fn reach_for(&self, target: &Self) -> u8 {
        range_for(self.reach(), target.prominence).max(self.reach())
    }

    /// The farthest that direct sight can go.
    pub(crate) fn reach(&self) -> u8 {
        if self.range == 0 { 0 } else { self.range.max(self.keep_range) }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::Settings;

    #[test]
    fn only_the_policies_that_are_on_have_labels() {
        let plain = Settings::new(9);
        assert!(plain.labels(&[]).is_empty());
        let busy = plain.with_xray(true).with_linger(4).with_team(Some(0)).with_cap(Some(0));
        assert_eq!(busy.labels(&[]), ["xray", "linger 4", "in a team", "cap 0"]);
        let odd = plain.with_prominence(250).with_phases(0b111).with_sees_phases(Some(0));
        assert_eq!(
            odd.labels(&["main".into(), "cave".into()]),
            ["prominence 2.5", "phases [main, cave, phase 2]", "sees_phases []"]
        );
    }
}
