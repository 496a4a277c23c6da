//! The rules as the manual states them: every pair, one line at a time.

use std::collections::{BTreeMap, BTreeSet};

use layersim::{Channel, Direction, Map, Pos, Settings};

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
    pub tick: u64,
}

impl Reference {
    pub fn new(map: Map) -> Self {
        Self { map, entities: BTreeMap::new(), tick: 0 }
    }

    fn within_steps(&self, from: Pos, steps: u8) -> BTreeSet<Pos> {
        (0..steps).fold(BTreeSet::from([from]), |cells, _| {
            let next =
                cells.iter().flat_map(|&at| Direction::ALL.map(|way| self.map.step(at, way)));
            next.flatten().chain(cells.iter().copied()).collect()
        })
    }

    fn direct_sight(&self, watcher: &Entity) -> Set {
        let own = watcher.settings;
        let starts = self.within_steps(watcher.pos, own.lookahead());
        let is_clear = |from, to| self.map.line(from, to, Channel::SIGHT).unwrap().is_clear();
        let sees = |(who, other): &(&Who, &Entity)| {
            let kept = if watcher.sees.contains(who) { own.keep_range() } else { 0 };
            let has_line = || {
                let ends = self.within_steps(other.pos, own.lookahead());
                starts.iter().any(|&from| ends.iter().any(|&to| is_clear(from, to)))
            };
            own.range() > 0
                && !other.settings.hidden()
                && watcher.pos.distance_squared(other.pos)
                    <= u64::from(own.range().max(kept)).pow(2)
                && (own.xray() || has_line())
        };
        self.entities.iter().filter(sees).map(|(who, _)| *who).collect()
    }

    pub fn update(&mut self) {
        self.tick += 1;
        let all = self.entities.clone();
        let direct: BTreeMap<Who, Set> =
            all.iter().map(|(who, it)| (*who, self.direct_sight(it))).collect();
        let mut teams = BTreeMap::<u32, Set>::new();
        for (who, team) in all.iter().filter_map(|(who, it)| Some((who, it.settings.team()?))) {
            teams.entry(team).or_default().extend(direct[who].iter().chain([who]));
        }
        let is_shown = |who: &Who| all.get(who).is_some_and(|it| !it.settings.hidden());
        let always: Set = all
            .keys()
            .copied()
            .filter(|who| is_shown(who) && all[who].settings.always_visible())
            .collect();
        for (me, entity) in &mut self.entities {
            let own = entity.settings;
            let given =
                own.team().filter(|_| own.range() > 0).map_or(&direct[me], |team| &teams[&team]);
            let linger = u64::from(own.linger());
            entity.last_given.retain(|who, tick| is_shown(who) && self.tick - *tick <= linger);
            entity.last_given.extend(given.iter().map(|&who| (who, self.tick)));
            let mut set: Vec<Who> =
                entity.last_given.keys().copied().filter(|who| who != me).collect();
            set.sort_by_cached_key(|who| (entity.pos.distance_squared(all[who].pos), who.0));
            set.truncate(own.cap().unwrap_or(u32::MAX) as usize);
            let set = set.into_iter().chain(always.iter().copied());
            let set = set.filter(|who| who != me && own.range() > 0).collect();
            entity.saw = std::mem::replace(&mut entity.sees, set);
        }
    }
}
