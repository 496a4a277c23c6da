//! A scenario file as it is written. The doc comments here are the JSON Schema's descriptions.

mod action;
mod behavior;
mod event;
mod expect;
mod setting;
mod spawn;
mod top;
mod track;
mod traffic;

pub(super) use action::{BroadcastTable, ShootTable};
pub(super) use behavior::{BehaviorTable, BehaviorValue, WORDS, Word};
pub(super) use event::{EventTable, LinkEventTable, TerrainTable};
pub(super) use expect::ExpectTable;
pub(super) use spawn::{SettingKeys, SettingTable, SpawnTable, TraitTable};
pub(super) use top::{AdditionsFile, BenchTable, ScenarioFile};
pub(super) use track::{ColumnsTable, TimeUnit, TrackTable};
pub(super) use traffic::TrafficTable;
pub(crate) use traffic::UpdateWhen;
