//! Playing a take to the engine through its public API, as a server would.

use std::hint::black_box;
use std::time::{Duration, Instant};

use layersim::{Handle, Interest, Members, Pin, Pos, Settings, Simd, View};
use rayon::prelude::*;

use super::{TURN, Take, WARMUP, mean_ms, scramble};

/// What is read of each watcher on each tick.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Nothing,
    Changes,
    /// The set, the enters and the leaves.
    Everything,
    /// Those, and who watches it.
    WithWatchers,
}

pub struct Player<'a> {
    take: &'a Take,
    settings: Vec<Settings>,
    reading: Reading,
    has_pins: bool,
    /// The arguments of `move_many` for each tick, if that is used.
    lists: Option<Vec<(Vec<Handle>, Vec<Pos>)>>,
    pub interest: Interest,
    handles: Vec<Handle>,
    /// Of each tick so far: the calls that change entities, the update, and the reading.
    pub times: Vec<Duration>,
    /// Over the ticks after the warm-up.
    pub pairs: u64,
    /// Over the same ticks: the time without the reading.
    pub updating: Duration,
}

impl<'a> Player<'a> {
    pub fn new(take: &'a Take, reading: Reading) -> Self {
        let settings = take.entities.iter().map(|entity| entity.1).collect();
        let interest = Interest::new(take.map.clone());
        Self {
            take,
            settings,
            reading,
            has_pins: false,
            lists: None,
            interest,
            handles: Vec::new(),
            times: Vec::new(),
            pairs: 0,
            updating: Duration::ZERO,
        }
    }

    pub fn with_simd(self, simd: Simd) -> Self {
        Self { interest: self.interest.with_simd(simd), ..self }
    }

    /// Changes the settings of each entity, given its number.
    pub fn with_settings(mut self, change: impl Fn(u32, Settings) -> Settings) -> Self {
        self.settings
            .iter_mut()
            .zip(0..)
            .for_each(|(settings, number)| *settings = change(number, *settings));
        self
    }

    /// Gives every entity a pin on another, of each kind by turns.
    pub fn with_pins(self, has_pins: bool) -> Self {
        Self { has_pins, ..self }
    }

    pub fn with_move_many(self) -> Self {
        Self { lists: Some(Vec::new()), ..self }
    }

    /// Plays the next tick on the current pool.
    fn step(&mut self) {
        let (interest, changes) = (&mut self.interest, &self.take.ticks[self.times.len()]);
        let start = Instant::now();
        if self.times.is_empty() {
            for ((entity, &settings), id) in self.take.entities.iter().zip(&self.settings).zip(0..)
            {
                self.handles.push(interest.insert(id, entity.0, settings).unwrap());
            }
            for (&watcher, number) in self.handles.iter().zip(0..).filter(|_| self.has_pins) {
                let target = self.handles[scramble(number) as usize % self.handles.len()];
                let pin = [Pin::Always, Pin::Never, Pin::Allow][number as usize % 3];
                interest.pin(watcher, target, Some(pin)).unwrap();
            }
        }
        for &edit in &changes.edits {
            interest.edit(edit).unwrap();
        }
        if let Some(lists) = &mut self.lists {
            if lists.is_empty() {
                let by_handle = |&(number, to): &(u32, Pos)| (self.handles[number as usize], to);
                lists.extend(
                    self.take.ticks.iter().map(|it| it.moves.iter().map(by_handle).unzip()),
                );
            }
            let (who, to) = &lists[self.times.len()];
            interest.move_many(who, to).unwrap();
        } else {
            for &(number, to) in &changes.moves {
                interest.move_to(self.handles[number as usize], to).unwrap();
            }
        }
        interest.update().unwrap();
        let updating = start.elapsed();
        black_box(read(interest, self.reading));
        self.times.push(start.elapsed());
        if self.times.len() > WARMUP + 1 {
            self.pairs += interest.totals().pairs;
            self.updating += updating;
        }
    }

    /// Plays the ticks up to and with `tick`.
    pub fn play_to(&mut self, tick: usize) {
        (self.times.len()..=tick).for_each(|_| self.step());
    }

    /// The median of the ticks after the first.
    pub fn median_ms(&self) -> f64 {
        let mut times = self.times[1..].to_vec();
        times.sort_unstable();
        mean_ms(&times[times.len() / 2..][..1])
    }

    /// The mean of the ticks after the warm-up.
    pub fn mean_ms(&self) -> f64 {
        mean_ms(&self.times[WARMUP + 1..])
    }
}

#[inline(always)]
fn sum(members: Members<'_>) -> u32 {
    members.handles().fold(0, |sum, handle| sum.wrapping_add(handle.index() as u32))
}

fn read(interest: &Interest, reading: Reading) -> u32 {
    fn over(interest: &Interest, read: impl Fn(View<'_>) -> u32 + Sync + Send) -> u32 {
        interest.par_views().map(read).reduce(|| 0, u32::wrapping_add)
    }
    let changes = |view: View<'_>| sum(view.entered()) ^ sum(view.left());
    let everything = |view: View<'_>| sum(view.sees()) ^ changes(view);
    match reading {
        Reading::Nothing => 0,
        Reading::Changes => over(interest, changes),
        Reading::Everything => over(interest, everything),
        Reading::WithWatchers => {
            over(interest, |view| everything(view) ^ sum(interest.watchers(view.handle()).unwrap()))
        }
    }
}

/// Plays `ticks` ticks to each, by turns, so that a slow spell of the machine falls on all.
pub fn race<const N: usize>(mut players: [Player<'_>; N], ticks: usize) -> [Player<'_>; N] {
    // Short turns share out the noise best, but begin with another's data in the processor's
    // caches. That counts for little only in a world too large to stay there anyway.
    let turn = if players[0].take.entities.len() < 100_000 { TURN } else { TURN / 4 };
    for end in (0..=ticks).step_by(turn) {
        players.iter_mut().for_each(|player| player.play_to(end));
    }
    players
}
