//! The rules as the manual states them: every pair, one line at a time.

use std::collections::{BTreeMap, BTreeSet};

use layersim::{Channel, Direction, Map, Pin, Pos, Settings};

/// An id and a serial number, since an id that is inserted again is another entity.
pub type Who = (u64, u32);
pub type Set = BTreeSet<Who>;

pub fn ids<'a>(set: impl IntoIterator<Item = &'a Who>) -> Vec<u64> {
    set.into_iter().map(|who| who.0).collect()
}

#[derive(Clone)]
pub struct Entity {
    pub pos: Pos,
    pub settings: Settings,
    pub sees: Set,
    pub saw: Set,
    /// The tick on which sight or the team last gave each entity.
    pub last_given: BTreeMap<Who, u64>,
}

impl Entity {
    pub fn new(pos: Pos, settings: Settings) -> Self {
        Self { pos, settings, sees: Set::new(), saw: Set::new(), last_given: BTreeMap::new() }
    }

    pub fn set(&mut self, settings: Settings) {
        if settings.linger() != self.settings.linger() {
            self.last_given.clear();
        }
        self.settings = settings;
    }
}

#[derive(Clone)]
pub struct Reference {
    pub map: Map,
    pub entities: BTreeMap<Who, Entity>,
    /// By watcher and target.
    pub pins: BTreeMap<(Who, Who), Pin>,
    pub tick: u64,
}

impl Reference {
    pub fn new(map: Map) -> Self {
        Self { map, entities: BTreeMap::new(), pins: BTreeMap::new(), tick: 0 }
    }

    fn within_steps(&self, from: Pos, steps: u8) -> BTreeSet<Pos> {
        (0..steps).fold(BTreeSet::from([from]), |cells, _| {
            let next =
                cells.iter().flat_map(|&at| Direction::ALL.map(|way| self.map.step(at, way)));
            next.flatten().chain(cells.iter().copied()).collect()
        })
    }

    fn is_concealed(&self, me: Who, who: Who, heeds_allow: bool) -> bool {
        let (own, Some(other)) = (self.entities[&me].settings, self.entities.get(&who)) else {
            return true;
        };
        match self.pins.get(&(me, who)) {
            Some(Pin::Never) => true,
            Some(Pin::Allow) if heeds_allow => false,
            _ => {
                other.settings.hidden()
                    || own.sees_phases().unwrap_or(own.phases()) & other.settings.phases() == 0
            }
        }
    }

    fn direct_sight(&self, me: Who) -> Set {
        let (watcher, own) = (&self.entities[&me], self.entities[&me].settings);
        let starts = self.within_steps(watcher.pos, own.lookahead());
        let is_clear = |from, to| self.map.line(from, to, Channel::SIGHT).unwrap().is_clear();
        let sees = |(who, other): &(&Who, &Entity)| {
            let kept = if watcher.sees.contains(who) { own.keep_range() } else { 0 };
            let range =
                u64::from(own.range().max(kept)) * u64::from(other.settings.prominence()) / 100;
            let has_line = || {
                let ends = self.within_steps(other.pos, own.lookahead() + other.settings.size());
                starts.iter().any(|&from| ends.iter().any(|&to| is_clear(from, to)))
            };
            own.range() > 0
                && watcher.pos.distance_squared(other.pos) <= range.min(255).pow(2)
                && !self.is_concealed(me, **who, true)
                && (own.xray() || has_line())
        };
        self.entities.iter().filter(sees).map(|(who, _)| *who).collect()
    }

    pub fn update(&mut self) {
        self.tick += 1;
        let Self { entities: all, pins, tick, .. } = &*self;
        let direct: BTreeMap<Who, Set> =
            all.keys().map(|&who| (who, self.direct_sight(who))).collect();
        let mut teams = BTreeMap::<u32, Set>::new();
        for (who, team) in all.iter().filter_map(|(who, it)| Some((who, it.settings.team()?))) {
            let shared = direct[who].iter().filter(|&&it| !self.is_concealed(*who, it, false));
            teams.entry(team).or_default().extend(shared.chain([who]));
        }
        let mut next = all.clone();
        for (&me, entity) in &mut next {
            let (own, pin) = (entity.settings, |who| pins.get(&(me, who)).copied());
            let may_have =
                |&who: &Who| who != me && own.range() > 0 && pin(who) != Some(Pin::Never);
            let by_team = own.team().into_iter().flat_map(|team| &teams[&team]);
            let given = direct[&me].iter().chain(by_team).copied().filter(may_have);
            let lingers = |since: u64| tick - since <= own.linger().into();
            entity
                .last_given
                .retain(|&who, since| !self.is_concealed(me, who, true) && lingers(*since));
            entity.last_given.extend(given.map(|who| (who, *tick)));
            let mut set = Vec::from_iter(entity.last_given.keys().copied());
            if let Some(cap) = own.cap() {
                let rank = |who: &Who, other: &Who| {
                    let weight = u64::from(all[other].settings.priority()).pow(2);
                    ((entity.pos.distance_squared(all[who].pos) + 1) * weight, who.0)
                };
                set.sort_by(|one, other| rank(one, other).cmp(&rank(other, one)));
                set.truncate(cap as usize);
            }
            let is_added = |(who, other): &(&Who, &Entity)| {
                other.settings.always_visible() && !self.is_concealed(me, **who, true)
                    || own.party().is_some() && own.party() == other.settings.party()
                    || !pins.is_empty() && pin(**who) == Some(Pin::Always)
            };
            let set = set.into_iter().chain(all.iter().filter(is_added).map(|it| *it.0));
            entity.saw = std::mem::replace(&mut entity.sees, set.filter(may_have).collect());
        }
        self.entities = next;
    }
}
