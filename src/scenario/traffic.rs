//! `[traffic]` once it has been checked.

use std::collections::BTreeMap;

use super::file::{TrafficTable, UpdateWhen};
use super::ids::GroupId;
use super::plan::Plan;
use crate::input::{InputError, OrFalse, Source, Spanned, Thousandths, Whole};

/// A protocol. Sizes are in bytes.
#[derive(Clone, Debug)]
pub(crate) struct Traffic {
    pub update_when: UpdateWhen,
    /// In thousandths of a second.
    pub crossing: Option<u32>,
    /// In thousandths of a send a second. `None` is a send on every tick.
    pub send_rate: Option<u32>,
    pub enter: u32,
    pub update: u32,
    pub leave: u32,
    pub own: u32,
    pub shot: u32,
    pub broadcast: u32,
    pub packet: u32,
    pub mtu: Option<u32>,
    pub bytes_per_tick: Option<u32>,
    pub groups: BTreeMap<GroupId, GroupSizes>,
}

/// The sizes that one group has of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GroupSizes {
    pub enter: Option<u32>,
    pub update: Option<u32>,
    pub own: Option<u32>,
    pub shot: Option<u32>,
    pub broadcast: Option<u32>,
}

impl Default for Traffic {
    fn default() -> Self {
        Self {
            update_when: UpdateWhen::default(),
            crossing: None,
            send_rate: None,
            enter: 32,
            update: 12,
            leave: 4,
            own: 0,
            shot: 0,
            broadcast: 0,
            packet: 40,
            mtu: None,
            bytes_per_tick: None,
            groups: BTreeMap::new(),
        }
    }
}

impl Traffic {
    /// Whether it has a key that can make messages wait.
    pub(crate) fn can_lag(&self) -> bool {
        self.bytes_per_tick.is_some() || self.send_rate.is_some()
    }

    /// With the keys that `table` has in place of its own.
    pub(super) fn changed(
        mut self,
        table: &TrafficTable,
        source: &Source,
        plan: &Plan,
        tick_rate: f64,
    ) -> Result<Self, InputError> {
        if let Some(Spanned { value: Thousandths(rate), span }) = &table.send_rate {
            let every_tick = (tick_rate * 1e3).round() as u32;
            if !(1..=every_tick).contains(rate) {
                let cause = format!("`send_rate` is from 0.001 to the tick rate, {tick_rate}");
                return Err(source.error(span.clone(), cause));
            }
            self.send_rate = Some(*rate);
        }
        if let Some(Spanned { value: Thousandths(time), span }) = &table.crossing {
            if *time == 0 {
                return Err(source.error(span.clone(), "`crossing` is at least 0.001 seconds"));
            }
            self.crossing = Some(*time);
        }
        for (name, written) in &table.groups {
            let group = plan.group(name).ok_or_else(|| {
                let error =
                    source.error(written.span.clone(), format!("no group is named `{name}`"));
                error.suggesting(name, plan.groups.iter().map(|group| group.name()))
            })?;
            let sizes = self.groups.entry(group).or_default();
            let size = |written: Option<Whole<u32>>, old| written.map(|bytes| bytes.0).or(old);
            *sizes = GroupSizes {
                enter: size(written.enter, sizes.enter),
                update: size(written.update, sizes.update),
                own: size(written.own, sizes.own),
                shot: size(written.shot, sizes.shot),
                broadcast: size(written.broadcast, sizes.broadcast),
            };
        }
        let size = |written: Option<Whole<u32>>, old| written.map_or(old, |bytes| bytes.0);
        let limit = |written: &Option<OrFalse<Whole<u32>>>, old| {
            written.as_ref().map_or(old, |limit| limit.0.map(|bytes| bytes.0))
        };
        Ok(Self {
            update_when: table.update_when.map_or(self.update_when, |it| it.0),
            enter: size(table.enter, self.enter),
            update: size(table.update, self.update),
            leave: size(table.leave, self.leave),
            own: size(table.own, self.own),
            shot: size(table.shot, self.shot),
            broadcast: size(table.broadcast, self.broadcast),
            packet: size(table.packet, self.packet),
            mtu: limit(&table.mtu, self.mtu),
            bytes_per_tick: limit(&table.bytes_per_tick, self.bytes_per_tick),
            ..self
        })
    }
}
