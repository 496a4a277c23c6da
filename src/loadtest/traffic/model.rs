//! The protocol that a test assumes: when it sends, and what a send costs.

use anyhow::{anyhow, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::input::choose;
use crate::loadtest::subject::Subject;
use crate::scenario::{Traffic, UpdateWhen};

const SIZE_NAMES: [&str; 7] = ["enter", "update", "leave", "packet", "own", "shot", "broadcast"];

/// The bytes of each kind of message, and of a packet's overhead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MessageSizes {
    pub enter: u32,
    pub update: u32,
    pub leave: u32,
    pub packet: u32,
    // Left out at 0, so that results compare equal with those saved before these kinds were known.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub own: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub shot: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub broadcast: u32,
}

impl MessageSizes {
    pub(crate) fn named(self) -> [(&'static str, u32); 7] {
        let Self { enter, update, leave, packet, own, shot, broadcast } = self;
        let sizes = [enter, update, leave, packet, own, shot, broadcast];
        std::array::from_fn(|index| (SIZE_NAMES[index], sizes[index]))
    }
}

fn is_zero(size: &u32) -> bool {
    *size == 0
}

impl From<&Traffic> for MessageSizes {
    fn from(&Traffic { enter, update, leave, packet, own, shot, broadcast, .. }: &Traffic) -> Self {
        Self { enter, update, leave, packet, own, shot, broadcast }
    }
}

/// Makes each change, `KIND=BYTES`.
pub(crate) fn change_sizes(traffic: &mut Traffic, changes: &[String]) -> anyhow::Result<()> {
    let Traffic { enter, update, leave, packet, own, shot, broadcast, .. } = traffic;
    let sizes = [enter, update, leave, packet, own, shot, broadcast];
    let kinds = Vec::from_iter(SIZE_NAMES.into_iter().zip(0..));
    for change in changes {
        let refuse = |cause: String| anyhow!("--bytes {change}: {cause}");
        let (kind, bytes) = change.split_once('=').unwrap_or((change, ""));
        let index: usize = choose("message", kind, &kinds).map_err(refuse)?;
        let advice = |_| refuse(format!("give a whole number of bytes, as in {kind}=16"));
        *sizes[index] = bytes.trim().parse().map_err(advice)?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Enter,
    Update,
    Leave,
    Own,
    Shot,
    Broadcast,
}

/// Messages for one client.
#[derive(Clone, Copy, Default)]
pub(super) struct Mail {
    /// By [`Kind`].
    pub counts: [u32; 6],
    /// Without the overhead of packets.
    pub bytes: u64,
}

impl Mail {
    pub(super) fn plus(self, other: Self) -> Self {
        let counts = std::array::from_fn(|kind| self.counts[kind] + other.counts[kind]);
        Self { counts, bytes: self.bytes.saturating_add(other.bytes) }
    }

    /// `part` is among these messages.
    pub(super) fn minus(self, part: Self) -> Self {
        let counts = std::array::from_fn(|kind| self.counts[kind] - part.counts[kind]);
        Self { counts, bytes: self.bytes - part.bytes }
    }
}

/// Serialised, it is `traffic.model`.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Model {
    pub update_when: UpdateWhen,
    /// Sends a second.
    pub send_rate: f64,
    pub mtu_bytes: Option<u32>,
    /// The groups that have sizes of their own.
    pub group_bytes: IndexMap<String, MessageSizes>,
    #[serde(skip)]
    pub(super) sizes: MessageSizes,
    #[serde(skip)]
    pub(super) by_group: Vec<MessageSizes>,
    /// So many sends in so many ticks, unless every tick has one.
    #[serde(skip)]
    cadence: Option<(u64, u64)>,
}

impl Model {
    pub(crate) fn new(Subject { scenario, traffic, .. }: &Subject) -> anyhow::Result<Self> {
        let sizes = MessageSizes::from(traffic);
        if let Some(mtu) = traffic.mtu {
            ensure!(
                mtu > sizes.packet,
                "`mtu = {mtu}` under [traffic] leaves no room beside a packet's own {} bytes",
                sizes.packet
            );
        }
        let (mut by_group, mut group_bytes) =
            (vec![sizes; scenario.groups().len()], IndexMap::new());
        for (&group, own) in &traffic.groups {
            let own = MessageSizes {
                enter: own.enter.unwrap_or(sizes.enter),
                update: own.update.unwrap_or(sizes.update),
                own: own.own.unwrap_or(sizes.own),
                shot: own.shot.unwrap_or(sizes.shot),
                broadcast: own.broadcast.unwrap_or(sizes.broadcast),
                ..sizes
            };
            by_group[group as usize] = own;
            group_bytes.insert(scenario.plan().name(group).into(), own);
        }
        let tick_rate = scenario.tick_rate();
        let cadence = traffic.send_rate.map(|rate| (rate.into(), (tick_rate * 1e3).round() as u64));
        Ok(Self {
            update_when: traffic.update_when,
            send_rate: traffic.send_rate.map_or(tick_rate, |rate| f64::from(rate) / 1e3),
            mtu_bytes: traffic.mtu,
            cadence: cadence.filter(|(sends, ticks)| sends < ticks),
            group_bytes,
            sizes,
            by_group,
        })
    }

    pub(super) fn skips_ticks(&self) -> bool {
        self.cadence.is_some()
    }

    /// Sends are spread as evenly as they can be, from tick 0.
    pub(super) fn sends_on(&self, tick: u64) -> bool {
        self.cadence.is_none_or(|(sends, ticks)| tick % ticks * sends % ticks < sends)
    }

    /// `count` messages about members of `group`, or of any if all groups have the same sizes.
    pub(super) fn mail(&self, kind: Kind, group: Option<usize>, count: u32) -> Mail {
        let sizes = group.map_or(&self.sizes, |group| &self.by_group[group]);
        let (size, is_optional) = match kind {
            Kind::Enter => (sizes.enter, false),
            Kind::Update => (sizes.update, false),
            Kind::Leave => (sizes.leave, false),
            Kind::Own => (sizes.own, true),
            Kind::Shot => (sizes.shot, true),
            Kind::Broadcast => (sizes.broadcast, true),
        };
        let mut mail = Mail { bytes: u64::from(size) * u64::from(count), ..Mail::default() };
        mail.counts[kind as usize] = if is_optional && size == 0 { 0 } else { count };
        mail
    }

    /// A message about a member of each of `groups`, which are `count`.
    pub(super) fn mail_about(
        &self,
        kind: Kind,
        count: usize,
        groups: impl Iterator<Item = usize>,
    ) -> Mail {
        if self.group_bytes.is_empty() {
            return self.mail(kind, None, count as u32);
        }
        groups.fold(Mail::default(), |sum, group| sum.plus(self.mail(kind, Some(group), 1)))
    }

    /// The packets that a send takes, and its bytes with their overhead.
    pub(super) fn pack(&self, mail: Mail) -> (u64, u64) {
        let room = self.mtu_bytes.map_or(u64::MAX, |mtu| (mtu - self.sizes.packet).into());
        let packets = mail.bytes.div_ceil(room).max((mail.counts != [0; 6]).into());
        (packets, mail.bytes.saturating_add(packets.saturating_mul(self.sizes.packet.into())))
    }

    /// What is left of `bytes` after the overhead of every packet but the first.
    pub(super) fn as_one_packet(&self, bytes: u32) -> u32 {
        let Some(mtu) = self.mtu_bytes.filter(|&mtu| bytes > mtu) else { return bytes };
        let overhead = self.sizes.packet;
        bytes / mtu * (mtu - overhead) + (bytes % mtu).saturating_sub(overhead) + overhead
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_leaves_room_for_the_most_that_its_packets_can_hold() {
        let sizes = MessageSizes { update: 1, packet: 4, ..MessageSizes::default() };
        let model = Model { sizes, mtu_bytes: Some(10), ..Model::default() };
        let on_the_wire = |bytes| model.pack(model.mail(Kind::Update, None, bytes)).1;
        assert_eq!([0, 1, 6, 7, 12, 13].map(on_the_wire), [0, 5, 10, 15, 20, 25]);
        for budget in 5..60 {
            let room = model.as_one_packet(budget) - 4;
            assert!(
                (on_the_wire(room)..on_the_wire(room + 1)).contains(&budget.into()),
                "{budget}"
            );
        }
    }

    #[test]
    fn sends_are_spread_evenly() {
        let model = Model { cadence: Some((8000, 20_000)), ..Model::default() };
        let sends = Vec::from_iter((0..=20).filter(|&tick| model.sends_on(tick)));
        assert_eq!(sends, [0, 3, 5, 8, 10, 13, 15, 18, 20]);
    }
}
