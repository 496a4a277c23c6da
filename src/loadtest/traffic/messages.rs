//! The messages that each client is due on each tick, in every mode.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::backlog::Waits;
use super::budget::{ByteBudget, Sender};
use super::figures::{ByMode, RADIUS_ONLY, SEND_TO_ALL, SIGHT};
use super::model::{Kind, Mail, Model};
use super::roster::{Resident, Roster};
use super::sets::{Everyone, Labels, SetMail};
use crate::loadtest::subject::{Changes, Replica, Subject, World};
use crate::{Interest, InterestError, Pos, Settings};

/// Radius-only sets can be many times the real ones, so they stop short of the usual limit.
const RADIUS_PAIR_LIMIT: u64 = 1 << 28;

/// A living entity that watches, or did, and must be told what it has lost.
pub(super) struct Recipient {
    pub slot: usize,
    pub id: u64,
    pub group: usize,
    pub at: Pos,
    /// `None` if it has stopped watching.
    pub set_size: Option<u32>,
    /// With no budget, if it is a client.
    pub mail: Option<ByMode<Mail>>,
    /// With a budget: what it is really sent.
    pub planned: Option<Mail>,
}

pub(super) struct MessageCounter<'a> {
    model: &'a Model,
    is_client: &'a [bool],
    roster: Roster,
    sight: SetMail,
    /// The same entities with every line clear. `None` once they have passed the limit on pairs.
    radius: Option<(Replica, SetMail)>,
    /// That limit, once it has been passed.
    pub passed_limit: Option<u64>,
    sender: Option<Sender<'a>>,
    /// The shots and broadcasts that wait for the next send, by slot.
    events: FxHashMap<u32, ByMode<Mail>>,
}

impl<'a> MessageCounter<'a> {
    /// `world` has not begun.
    pub(super) fn new(
        (subject, world): (&'a Subject, &World),
        model: &'a Model,
        roster: Roster,
        has_radius: bool,
    ) -> anyhow::Result<Self> {
        let budget = ByteBudget::new(subject, model)?;
        let radius = has_radius.then(|| {
            let limit = subject.scenario.plan().pair_limit.unwrap_or(RADIUS_PAIR_LIMIT);
            let interest = Interest::new(world.interest().map().clone()).with_pair_limit(limit);
            let is_client = subject.is_client.clone();
            let adjust = move |group: usize, settings| without_walls(settings, is_client[group]);
            (Replica::new(interest, adjust), SetMail::new(model))
        });
        Ok(Self {
            model,
            is_client: &subject.is_client,
            roster,
            sight: SetMail::new(model),
            radius,
            passed_limit: None,
            sender: subject.traffic.can_lag().then(|| Sender::new(world.interest(), model, budget)),
            events: FxHashMap::default(),
        })
    }

    /// Call it after every tick.
    pub(super) fn take(
        &mut self,
        world: &World,
        tick: u64,
        is_measured: bool,
    ) -> anyhow::Result<Vec<Recipient>> {
        let interest = world.interest();
        self.follow(world, tick, is_measured)?;
        self.note_events(world);
        let everyone = self.model.sends_on(tick).then(|| self.send(interest)).transpose()?;
        if let Some(sender) = &mut self.sender {
            sender.take_stock(&self.roster, tick, is_measured);
        }
        let residents = self.roster.residents.par_iter().flatten();
        let recipients = residents.filter_map(|it| self.recipient(it, interest, everyone.as_ref()));
        let recipients = recipients.collect();
        if everyone.is_some() {
            self.roster.start_afresh(interest);
            self.events.clear();
        }
        Ok(recipients)
    }

    /// The waits of each group, and last those of all. Empty if nothing can wait.
    pub(super) fn close(self, last_tick: u64) -> Vec<Waits> {
        self.sender.map_or(Vec::new(), |sender| sender.close(last_tick))
    }

    fn follow(&mut self, world: &World, tick: u64, is_measured: bool) -> anyhow::Result<()> {
        let changes @ Changes { departures, arrivals, .. } = &world.changes();
        let departed = departures.iter().filter_map(|&slot| self.roster.residents[slot as usize]);
        let gone = Vec::from_iter(departed.filter(|it| self.is_client[it.group]).map(|it| it.id));
        let new = arrivals.iter().filter(|it| self.is_client[it.group]);
        let new = Vec::from_iter(new.map(|it| it.id));
        departures.iter().for_each(|slot| _ = self.events.remove(slot));
        self.roster.follow(tick, changes, world.interest());
        self.sight.follow(&gone, &new)?;
        if let Some((replica, mail)) = &mut self.radius {
            match replica.follow(changes) {
                Err(InterestError::TooManyPairs { limit, .. }) => {
                    (self.radius, self.passed_limit) = (None, Some(limit));
                }
                followed => {
                    followed?;
                    mail.follow(&gone, &new)?;
                }
            }
        }
        let mut sender = self.sender.iter_mut();
        sender.try_for_each(|it| it.follow(changes, [&gone, &new], tick, is_measured))
    }

    /// A shot is told to those who have the shooter in their sets as it fires.
    fn note_events(&mut self, world: &World) {
        let (Self { model, roster, events, radius, .. }, interest) = (self, world.interest());
        let mut tell = |slot: u32, mode: usize, mail: Mail| {
            let waiting = &mut events.entry(slot).or_default()[mode];
            *waiting = waiting.plus(mail);
        };
        let about = |id, kind| {
            let resident = roster.find(interest, id)?;
            Some(resident.mail(model, kind)).filter(|mail| mail.bytes > 0)
        };
        let radius = radius.as_ref().map(|(replica, _)| (RADIUS_ONLY, &replica.interest));
        let (mut all_shots, mut own_shots) = (Mail::default(), FxHashMap::<u64, Mail>::default());
        for shooter in world.shooters() {
            let Some(shot) = about(shooter, Kind::Shot) else { continue };
            for (mode, sets) in radius.into_iter().chain([(SIGHT, interest)]) {
                let watchers = sets.watchers(shooter).into_iter().flatten();
                watchers
                    .filter_map(|id| roster.find(interest, id))
                    .for_each(|to| tell(to.slot, mode, shot));
            }
            let own = own_shots.entry(shooter).or_default();
            (all_shots, *own) = (all_shots.plus(shot), own.plus(shot));
        }
        for to in roster.living().filter(|it| all_shots.bytes > 0 && it.watches(interest)) {
            let own = own_shots.get(&to.id).copied().unwrap_or_default();
            tell(to.slot, SEND_TO_ALL, all_shots.minus(own));
        }
        if model.by_group.iter().any(|sizes| sizes.broadcast > 0) {
            world.deliveries(|sender, to| {
                let to = roster.find(interest, to).filter(|to| to.watches(interest));
                if let Some((mail, to)) = about(sender, Kind::Broadcast).zip(to) {
                    (SIGHT..=SEND_TO_ALL).for_each(|mode| tell(to.slot, mode, mail));
                }
            });
        }
    }

    fn send(&mut self, interest: &Interest) -> anyhow::Result<Everyone> {
        let Self { model, roster, events, .. } = self;
        self.sight.send(interest, Labels::new(roster.living().map(|it| (it, it.handle))))?;
        if let Some((replica, mail)) = &mut self.radius {
            mail.send(&replica.interest, Labels::of_replica(roster, replica))?;
        }
        if let Some(sender) = &mut self.sender {
            sender.send(roster, |client| beside_the_set(model, events, client, interest)[SIGHT])?;
        }
        Ok(Everyone::new(model, roster))
    }

    /// `everyone` is there on a tick with a send.
    fn recipient(
        &self,
        resident: &Resident,
        interest: &Interest,
        everyone: Option<&Everyone>,
    ) -> Option<Recipient> {
        let (&Resident { id, slot, handle, group, watched, .. }, model) = (resident, self.model);
        let sender = self.sender.as_ref().filter(|sender| sender.has_budget());
        let (watches, packet) = (resident.watches(interest), sender.and_then(|it| it.mail(id)));
        if !watches && !watched && packet.is_none() && !self.events.contains_key(&slot) {
            return None;
        }
        let (mut mail, mut planned) = (ByMode::default(), Mail::default());
        if let Some(everyone) = everyone.filter(|_| self.is_client[group]) {
            let in_radius = self.radius.as_ref().and_then(|(replica, mail)| {
                mail.mail(model, &replica.interest, replica.handle(slot).ok()?)
            });
            let to_all = Some(everyone.mail(model, resident, watches));
            let sets = [self.sight.mail(model, interest, handle), in_radius, to_all];
            let others = beside_the_set(model, &self.events, resident, interest);
            mail = std::array::from_fn(|mode| others[mode].plus(sets[mode].unwrap_or_default()));
            planned = others[SIGHT].plus(packet.unwrap_or_default());
        }
        let view = interest.view(handle)?;
        Some(Recipient {
            slot: slot as usize,
            id,
            group,
            at: view.position(),
            set_size: watches.then(|| view.sees().len() as u32),
            mail: self.is_client[group].then_some(mail),
            planned: sender.map(|_| planned),
        })
    }
}

/// A client's own state, and its shots and broadcasts.
fn beside_the_set(
    model: &Model,
    events: &FxHashMap<u32, ByMode<Mail>>,
    client: &Resident,
    interest: &Interest,
) -> ByMode<Mail> {
    let own = model.mail(Kind::Own, Some(client.group), client.watches(interest).into());
    events.get(&client.slot).copied().unwrap_or_default().map(|events| events.plus(own))
}

/// The other policies stay, so that the difference is that of walls and floors alone.
fn without_walls(settings: Settings, is_client: bool) -> Settings {
    let is_needed = is_client || settings.team().is_some();
    let range = if is_needed { settings.range() } else { 0 };
    settings.with_range(range).with_xray(true).with_lookahead(0)
}
