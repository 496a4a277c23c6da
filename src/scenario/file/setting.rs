//! The ways in which a file writes the value of a setting.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::input::{OneOrMore, OrFalse, Whole};
use crate::interest::MAX_PROMINENCE;
use crate::interest::settings::MAIN_PHASE;
use crate::scenario::plan::Plan;

const MAX_PHASES: usize = u64::BITS as usize;

pub(super) trait SettingValue {
    type Stored;

    /// What the engine keeps of it. `None` turns the setting off.
    fn stored(&self, plan: &mut Plan) -> Result<Option<Self::Stored>, String>;
}

impl SettingValue for bool {
    type Stored = bool;

    fn stored(&self, _: &mut Plan) -> Result<Option<bool>, String> {
        Ok(Some(*self))
    }
}

impl<T: Copy> SettingValue for Whole<T> {
    type Stored = T;

    fn stored(&self, _: &mut Plan) -> Result<Option<T>, String> {
        Ok(Some(self.0))
    }
}

impl<T: SettingValue> SettingValue for OrFalse<T> {
    type Stored = T::Stored;

    fn stored(&self, plan: &mut Plan) -> Result<Option<T::Stored>, String> {
        self.0.as_ref().map_or(Ok(None), |value| value.stored(plan))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct TeamName(String);

impl SettingValue for TeamName {
    type Stored = u32;

    fn stored(&self, plan: &mut Plan) -> Result<Option<u32>, String> {
        Ok(Some(plan.teams.insert_full(self.0.clone()).0 as u32))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct PartyName(String);

impl SettingValue for PartyName {
    type Stored = u32;

    fn stored(&self, plan: &mut Plan) -> Result<Option<u32>, String> {
        Ok(Some(plan.parties.insert_full(self.0.clone()).0 as u32))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct PhaseNames(OneOrMore);

impl SettingValue for PhaseNames {
    type Stored = u64;

    fn stored(&self, plan: &mut Plan) -> Result<Option<u64>, String> {
        plan.phases.insert(MAIN_PHASE.into());
        let add = |bits: u64, name: &String| match plan.phases.insert_full(name.clone()).0 {
            bit @ ..MAX_PHASES => Ok(bits | 1 << bit),
            _ => Err(format!(
                "the phase `{name}` would pass the limit of {MAX_PHASES} phases, `{MAIN_PHASE}` \
                 among them"
            )),
        };
        self.0.0.iter().try_fold(0, add).map(Some)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Prominence(#[schemars(range(min = 0.01, max = MAX_PROMINENCE / 100))] f64);

impl SettingValue for Prominence {
    type Stored = u16;

    fn stored(&self, _: &mut Plan) -> Result<Option<u16>, String> {
        let most = f64::from(MAX_PROMINENCE / 100);
        if !(0.01..=most).contains(&self.0) {
            return Err(format!("`prominence` is from 0.01 to {most}"));
        }
        // Through millionths, so that 1.005 rounds up though its float lies just below.
        Ok(Some((((self.0 * 1e6).round() as u32 + 5000) / 10_000) as u16))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Priority(#[schemars(extend("minimum" = 1))] Whole<u8>);

impl SettingValue for Priority {
    type Stored = u8;

    fn stored(&self, _: &mut Plan) -> Result<Option<u8>, String> {
        if self.0.0 == 0 { Err("`priority` is from 1 to 255".into()) } else { Ok(Some(self.0.0)) }
    }
}
