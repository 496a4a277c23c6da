//! Every public path of the first release, with its signature. Compiling this is the test.

#![allow(dead_code, clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{self, Read, Seek, Write};
use std::iter::FusedIterator;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use layersim::import::{InputError, LoadedMap, Place, Places, Warning};
use layersim::path::{Next, Route, Router, Routes, Step, Trail};
use layersim::place::{PlaceError, Placement, Transform};
use layersim::record::{
    Broadcast, Counts, Entity, Failure, Frame, Info, Loss, Reader, RecordError, Recorder,
    RecorderBuilder, Recovery, Shot, ShotOutcome,
};
use layersim::replay::{Comparison, Difference, ReplayError};
use layersim::scenario::{Group, Scenario};
use layersim::sim::{Action, Behavior, Builder, SimError, Simulation, Tally, Timings, Turn};
use layersim::{
    Cell, Channel, CrossLayer, Direction, Edit, Handle, Interest, InterestError, Key, Leave, Line,
    Map, MapError, Members, Pos, Reason, Settings, Simd, Totals, View,
};
use layersim::{import, record, replay};
use rayon::ThreadPool;
use rayon::iter::ParallelIterator;

/// Calls each function of a type or module from one that has its released signature.
macro_rules! functions {
    (const $owner:ty { $(fn $name:ident($($arg:ident: $kind:ty),* $(,)?) $(-> $result:ty)?;)* }) => {
        $(const _: () = {
            const fn check<'a>($($arg: $kind),*) $(-> $result)? { <$owner>::$name($($arg),*) }
        };)*
    };
    (mod $owner:ident { $(fn $name:ident($($arg:ident: $kind:ty),* $(,)?) -> $result:ty;)* }) => {
        $(const _: () = { fn check($($arg: $kind),*) -> $result { $owner::$name($($arg),*) } };)*
    };
    ($owner:ty { $(fn $name:ident($($arg:ident: $kind:ty),* $(,)?) $(-> $result:ty)?;)* }) => {
        $(const _: () = {
            fn check<'a: 'b, 'b>($($arg: $kind),*) $(-> $result)? { <$owner>::$name($($arg),*) }
        };)*
    };
}

macro_rules! traits {
    ($($owner:ty: $($bound:path),*;)*) => {
        $(const _: () = {
            const fn check<T: $($bound +)*>() {}
            check::<$owner>()
        };)*
    };
}

macro_rules! fields {
    ($($owner:ident { $($field:ident: $kind:ty),* })*) => {
        $($(const _: fn($owner) -> $kind = |it| it.$field;)*)*
    };
}

functions!(
    mod import {
        fn city(width: u16, height: u16, seed: u64) -> Result<LoadedMap, InputError>;
        fn tower(width: u16, height: u16, floors: u8, seed: u64) -> Result<LoadedMap, InputError>;
        fn load(path: impl AsRef<Path>) -> Result<LoadedMap, InputError>;
        fn from_toml(text: &str) -> Result<LoadedMap, InputError>;
    }
);
functions!(
    mod record {
        fn recover(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<Recovery, RecordError>;
    }
);
functions!(
    mod replay {
        fn verify(
            reader: Reader,
            with: impl Fn(Builder) -> Builder,
        ) -> Result<Comparison, ReplayError>;
        fn diff(first: Reader, second: Reader) -> Result<Comparison, ReplayError>;
        fn resume(
            reader: &mut Reader,
            tick: u64,
            with: impl Fn(Builder) -> Builder,
        ) -> Result<Simulation, ReplayError>;
    }
);
functions!(InputError {
    fn message(this: &'a InputError) -> &'a str;
    fn file(this: &'a InputError) -> Option<&'a str>;
    fn line(this: &'a InputError) -> Option<usize>;
});
functions!(Warning {
    fn kind(this: &'a Warning) -> &'a str;
    fn at(this: &'a Warning) -> Option<Pos>;
});
functions!(Place {
    fn position(this: &'a Place, map: &Map) -> Pos;
});
functions!(Places {
    fn get(this: &'a Places, name: &str) -> Option<Place>;
    fn iter(this: &'a Places) -> impl Iterator<Item = (&'a str, Place)>;
});
functions!(Handle {
    fn index(this: Handle) -> usize;
});
functions!(Members<'a> {
    fn handles(this: Members<'a>) -> impl ExactSizeIterator<Item = Handle> + Clone;
});
functions!(Interest {
    fn new(map: Map) -> Interest;
    fn with_pool(this: Interest, pool: Arc<ThreadPool>) -> Interest;
    fn with_cache_budget(this: Interest, bytes: usize) -> Interest;
    fn with_pair_limit(this: Interest, pairs: u64) -> Interest;
    fn with_simd(this: Interest, simd: Simd) -> Interest;
    fn simd(this: &'a Interest) -> Simd;
    fn map(this: &'a Interest) -> &'a Map;
    fn edit(this: &'a mut Interest, edit: Edit) -> Result<(), InterestError>;
    fn insert(this: &'a mut Interest, id: u64, pos: Pos, settings: Settings)
        -> Result<Handle, InterestError>;
    fn move_to(this: &'a mut Interest, who: impl Key, pos: Pos) -> Result<(), InterestError>;
    fn set(this: &'a mut Interest, who: impl Key, settings: Settings) -> Result<(), InterestError>;
    fn remove(this: &'a mut Interest, who: impl Key) -> Result<(), InterestError>;
    fn update(this: &'a mut Interest) -> Result<(), InterestError>;
    fn len(this: &'a Interest) -> usize;
    fn is_empty(this: &'a Interest) -> bool;
    fn handle(this: &'a Interest, id: u64) -> Option<Handle>;
    fn id(this: &'a Interest, handle: Handle) -> Option<u64>;
    fn position(this: &'a Interest, who: impl Key) -> Option<Pos>;
    fn settings(this: &'a Interest, who: impl Key) -> Option<Settings>;
    fn view(this: &'a Interest, who: impl Key) -> Option<View<'a>>;
    fn views(this: &'a Interest) -> impl Iterator<Item = View<'a>>;
    fn par_views(this: &'a Interest) -> impl ParallelIterator<Item = View<'a>>;
    fn watchers(this: &'a Interest, who: impl Key) -> Option<Members<'a>>;
    fn inserted(this: &'a Interest) -> Members<'a>;
    fn removed(this: &'a Interest) -> Members<'a>;
    fn moved(this: &'a Interest) -> Members<'a>;
    fn totals(this: &'a Interest) -> Totals;
    fn within(this: &'a Interest, center: Pos, radius: u8, channel: Channel)
        -> Result<Vec<u64>, InterestError>;
    fn why(this: &'a Interest, watcher: impl Key, target: impl Key)
        -> Result<Reason, InterestError>;
});
functions!(Reason {
    fn sees(this: &'a Reason) -> bool;
});
functions!(const Settings {
    fn new(range: u8) -> Settings;
    fn with_range(this: Settings, range: u8) -> Settings;
    fn with_keep_range(this: Settings, keep_range: u8) -> Settings;
    fn with_lookahead(this: Settings, lookahead: u8) -> Settings;
    fn with_hidden(this: Settings, hidden: bool) -> Settings;
    fn with_always_visible(this: Settings, always_visible: bool) -> Settings;
    fn with_xray(this: Settings, xray: bool) -> Settings;
    fn with_linger(this: Settings, linger: u32) -> Settings;
    fn with_team(this: Settings, team: Option<u32>) -> Settings;
    fn with_cap(this: Settings, cap: Option<u32>) -> Settings;
    fn range(this: &'a Settings) -> u8;
    fn keep_range(this: &'a Settings) -> u8;
    fn lookahead(this: &'a Settings) -> u8;
    fn hidden(this: &'a Settings) -> bool;
    fn always_visible(this: &'a Settings) -> bool;
    fn xray(this: &'a Settings) -> bool;
    fn linger(this: &'a Settings) -> u32;
    fn team(this: &'a Settings) -> Option<u32>;
    fn cap(this: &'a Settings) -> Option<u32>;
});
functions!(View<'a> {
    fn id(this: &'b View<'a>) -> u64;
    fn handle(this: &'b View<'a>) -> Handle;
    fn position(this: &'b View<'a>) -> Pos;
    fn sees(this: &'b View<'a>) -> Members<'a>;
    fn entered(this: &'b View<'a>) -> Members<'a>;
    fn left(this: &'b View<'a>) -> Members<'a>;
    fn leaves(this: &'b View<'a>) -> impl Iterator<Item = (u64, Leave)>;
    fn contains(this: &'b View<'a>, who: impl Key) -> bool;
});
functions!(const Cell {
    fn blocking(this: Cell, channel: Channel) -> Cell;
    fn passing(this: Cell, channel: Channel) -> Cell;
    fn is_void(this: Cell) -> bool;
    fn is_walkable(this: Cell) -> bool;
    fn is_door(this: Cell) -> bool;
    fn blocks(this: Cell, channel: Channel) -> bool;
});
functions!(Map {
    fn edit(this: &'a mut Map, edit: Edit) -> Result<(), MapError>;
    fn fill(this: &'a mut Map, at: Pos, width: u16, height: u16, cell: Cell)
        -> Result<(), MapError>;
    fn step(this: &'a Map, from: Pos, direction: Direction) -> Option<Pos>;
    fn portals(this: &'a Map, from: Pos) -> impl Iterator<Item = Pos>;
    fn new(width: u16, height: u16) -> Result<Map, MapError>;
    fn open(width: u16, height: u16) -> Result<Map, MapError>;
    fn width(this: &'a Map) -> u16;
    fn height(this: &'a Map) -> u16;
    fn top_layer(this: &'a Map) -> u8;
    fn cell(this: &'a Map, at: Pos) -> Cell;
    fn diagonal(this: &'a Map) -> bool;
    fn set_diagonal(this: &'a mut Map, allowed: bool);
    fn channel(this: &'a Map, name: &str) -> Option<Channel>;
    fn channels(this: &'a Map) -> impl Iterator<Item = (Channel, &'a str)>;
    fn add_channel(this: &'a mut Map, name: &str) -> Result<Channel, MapError>;
    fn cross_layer(this: &'a Map, channel: Channel) -> CrossLayer;
    fn set_cross_layer(this: &'a mut Map, channel: Channel, rule: CrossLayer);
    fn line(this: &'a Map, from: Pos, to: Pos, channel: Channel) -> Result<Line, MapError>;
    fn visible_cells(this: &'a Map, from: Pos, range: u8) -> Result<Vec<Pos>, MapError>;
});
functions!(const Pos {
    fn new(x: u16, y: u16, layer: u8) -> Pos;
    fn distance_squared(this: Pos, other: Pos) -> u64;
});
functions!(Route {
    fn length(this: &'a Route) -> f64;
    fn steps(this: &'a Route) -> impl Iterator<Item = Step>;
    fn cells(this: &'a Route) -> impl Iterator<Item = Pos>;
});
functions!(Router {
    fn new() -> Router;
    fn with_cache_budget(this: Router, bytes: usize) -> Router;
    fn on(this: &'a mut Router, map: &'a Map) -> Routes<'a>;
    fn searches(this: &'a Router) -> u64;
    fn cache_bytes(this: &'a Router) -> usize;
});
functions!(Routes<'a> {
    fn route(this: &'b Routes<'a>, from: Pos, to: Pos) -> Result<Option<Route>, MapError>;
    fn next_step(this: &'b Routes<'a>, from: Pos, goal: Pos, trail: &mut Trail) -> Next;
});
functions!(const Step {
    fn to(this: Step) -> Pos;
    fn is_diagonal(this: Step) -> bool;
});
functions!(const Placement {
    fn position(this: Placement) -> Pos;
});
functions!(Transform {
    fn locate(this: &'a Transform, map: &Map, point: [f64; 2], layer: u8)
        -> Result<Pos, PlaceError>;
    fn follow(this: &'a Transform, map: &Map, last: Pos, point: [f64; 2])
        -> Result<Placement, PlaceError>;
    fn new(origin: [f64; 2], cell_size: f64) -> Result<Transform, PlaceError>;
    fn with_y_north(this: Transform) -> Transform;
    fn center(this: &'a Transform, at: Pos) -> [f64; 2];
    fn column(this: &'a Transform, map: &Map, point: [f64; 2]) -> Result<(u16, u16), PlaceError>;
});
functions!(Counts {
    fn pairs(this: &'a Counts) -> u64;
    fn enters(this: &'a Counts) -> u64;
    fn leaves(this: &'a Counts) -> u64;
    fn shots(this: &'a Counts) -> u64;
    fn hits(this: &'a Counts) -> u64;
    fn broadcasts(this: &'a Counts) -> u64;
    fn deliveries(this: &'a Counts) -> u64;
    fn failures(this: &'a Counts) -> u64;
});
functions!(RecordError {
    fn is_damage(this: &'a RecordError) -> bool;
});
functions!(Loss {
    fn first_tick(this: &'a Loss) -> Option<u64>;
    fn last_tick(this: &'a Loss) -> Option<u64>;
    fn covers(this: &'a Loss, tick: u64) -> bool;
});
functions!(Frame<'a> {
    fn tick(this: &'b Frame<'a>) -> u64;
    fn hash(this: &'b Frame<'a>) -> u64;
    fn follows_gap(this: &'b Frame<'a>) -> bool;
    fn counts(this: &'b Frame<'a>) -> Counts;
    fn totals(this: &'b Frame<'a>) -> Counts;
    fn map(this: &'b Frame<'a>) -> &'a Map;
    fn edits(this: &'b Frame<'a>) -> &'a [Edit];
    fn shots(this: &'b Frame<'a>) -> &'a [Shot];
    fn broadcasts(this: &'b Frame<'a>) -> &'a [Broadcast];
    fn failures(this: &'b Frame<'a>) -> &'a [Failure];
    fn len(this: &'b Frame<'a>) -> usize;
    fn is_empty(this: &'b Frame<'a>) -> bool;
    fn entities(this: &'b Frame<'a>) -> Vec<Entity<'a>>;
    fn entity(this: &'b Frame<'a>, id: u64) -> Option<Entity<'a>>;
});
functions!(Entity<'a> {
    fn id(this: &'b Entity<'a>) -> u64;
    fn name(this: &'b Entity<'a>) -> &'a str;
    fn position(this: &'b Entity<'a>) -> Pos;
    fn settings(this: &'b Entity<'a>) -> Settings;
    fn sees(this: &'b Entity<'a>) -> Vec<u64>;
    fn entered(this: &'b Entity<'a>) -> Vec<u64>;
    fn left(this: &'b Entity<'a>) -> Vec<u64>;
});
functions!(Info {
    fn name(this: &'a Info) -> Option<&'a str>;
    fn tick_rate(this: &'a Info) -> f64;
    fn is_compact(this: &'a Info) -> bool;
});
functions!(Reader {
    fn open(path: impl AsRef<Path>) -> Result<Reader, RecordError>;
    fn new(source: impl Read + Seek + Send + 'static) -> Result<Reader, RecordError>;
    fn info(this: &'a Reader) -> &'a Info;
    fn ticks(this: &'a Reader) -> Option<RangeInclusive<u64>>;
    fn is_finished(this: &'a Reader) -> bool;
    fn seek(this: &'a mut Reader, tick: u64) -> Result<(), RecordError>;
    fn next_frame(this: &'a mut Reader) -> Result<Option<Frame<'a>>, RecordError>;
});
functions!(RecorderBuilder {
    fn compact(this: RecorderBuilder, compact: bool) -> RecorderBuilder;
    fn name(this: RecorderBuilder, name: impl Into<String>) -> RecorderBuilder;
    fn tick_rate(this: RecorderBuilder, tick_rate: f64) -> RecorderBuilder;
    fn keyframe_every(this: RecorderBuilder, ticks: u32) -> RecorderBuilder;
    fn backlog(this: RecorderBuilder, bytes: usize) -> RecorderBuilder;
    fn lossless(this: RecorderBuilder, lossless: bool) -> RecorderBuilder;
    fn create(this: RecorderBuilder, path: impl AsRef<Path>) -> Result<Recorder, RecordError>;
    fn write_to(this: RecorderBuilder, sink: impl Write + Send + 'static)
        -> Result<Recorder, RecordError>;
});
functions!(Recorder {
    fn builder() -> RecorderBuilder;
    fn record(this: &'a mut Recorder, tick: u64, interest: &Interest) -> Result<(), RecordError>;
    fn rotate(this: &'a mut Recorder, path: impl Into<PathBuf>);
    fn file_bytes(this: &'a Recorder) -> u64;
    fn dropped(this: &'a Recorder) -> u64;
    fn finish(this: Recorder) -> Result<u64, RecordError>;
    fn record_simulation(this: &'a mut Recorder, simulation: &Simulation)
        -> Result<(), ReplayError>;
});
functions!(Recovery {
    fn ticks(this: &'a Recovery) -> RangeInclusive<u64>;
    fn frames(this: &'a Recovery) -> u64;
    fn losses(this: &'a Recovery) -> &'a [Loss];
});
functions!(Comparison {
    fn difference(this: &'a Comparison) -> Option<&'a Difference>;
    fn frames(this: &'a Comparison) -> u64;
    fn losses(this: &'a Comparison) -> &'a [Loss];
});
functions!(Difference {
    fn tick(this: &'a Difference) -> u64;
    fn entity(this: &'a Difference) -> Option<u64>;
    fn field(this: &'a Difference) -> &'a str;
    fn values(this: &'a Difference) -> [String; 2];
});
functions!(ReplayError {
    fn is_damage(this: &'a ReplayError) -> bool;
});
functions!(Simulation {
    fn frame(this: &'a Simulation) -> Option<Frame<'a>>;
    fn new(scenario: &Scenario) -> Result<Simulation, SimError>;
    fn builder(scenario: &Scenario) -> Builder;
    fn step(this: &'a mut Simulation) -> Result<(), SimError>;
    fn run(this: &'a mut Simulation) -> Result<(), SimError>;
    fn tick(this: &'a Simulation) -> Option<u64>;
    fn is_finished(this: &'a Simulation) -> bool;
    fn scenario(this: &'a Simulation) -> &'a Scenario;
    fn interest(this: &'a Simulation) -> &'a Interest;
    fn name(this: &'a Simulation, who: impl Key) -> Option<&'a str>;
    fn group(this: &'a Simulation, who: impl Key) -> Option<usize>;
    fn members(this: &'a Simulation, name: &str) -> Vec<u64>;
    fn shots(this: &'a Simulation) -> &'a [Shot];
    fn broadcasts(this: &'a Simulation) -> &'a [Broadcast];
    fn failures(this: &'a Simulation) -> &'a [Failure];
    fn warnings(this: &'a Simulation) -> &'a [String];
    fn tally(this: &'a Simulation) -> Tally;
    fn hash(this: &'a Simulation) -> Option<u64>;
    fn timings(this: &'a Simulation) -> Timings;
    fn snapshot(this: &'a Simulation) -> Result<Vec<u8>, SimError>;
    fn restore(scenario: &Scenario, snapshot: &[u8]) -> Result<Simulation, SimError>;
});
functions!(Scenario {
    fn with_seed(this: Scenario, seed: u64) -> Scenario;
    fn with_ticks(this: Scenario, ticks: u64) -> Scenario;
    fn with_cross_layer(this: Scenario, rule: CrossLayer) -> Scenario;
    fn with_entities(this: Scenario, total: u64, groups: &[&str]) -> Result<Scenario, InputError>;
    fn with_setting(this: Scenario, key: &str, value: &str, groups: &[&str])
        -> Result<Scenario, InputError>;
    fn with_events_from(this: Scenario, path: impl AsRef<Path>, after: u64)
        -> Result<Scenario, InputError>;
    fn load(path: impl AsRef<Path>) -> Result<Scenario, InputError>;
    fn parse(text: &str, path: impl AsRef<Path>) -> Result<Scenario, InputError>;
    fn name(this: &'a Scenario) -> Option<&'a str>;
    fn seed(this: &'a Scenario) -> u64;
    fn ticks(this: &'a Scenario) -> u64;
    fn tick_rate(this: &'a Scenario) -> f64;
    fn map(this: &'a Scenario) -> &'a Map;
    fn groups(this: &'a Scenario) -> &'a [Group];
    fn notes(this: &'a Scenario) -> Vec<String>;
});
functions!(Group {
    fn name(this: &'a Group) -> &'a str;
    fn is_client(this: &'a Group) -> bool;
    fn count(this: &'a Group) -> u64;
});
functions!(Line {
    fn is_clear(this: Line) -> bool;
    fn blocked_at(this: Line) -> Option<Pos>;
});
functions!(Turn<'a> {
    fn id(this: &'b Turn<'a>) -> u64;
    fn position(this: &'b Turn<'a>) -> Pos;
    fn tick(this: &'b Turn<'a>) -> u64;
    fn map(this: &'b Turn<'a>) -> &'b Map;
    fn sees(this: &'b Turn<'a>) -> Vec<u64>;
    fn name_of(this: &'b Turn<'a>, id: u64) -> Option<&'b str>;
    fn position_of(this: &'b Turn<'a>, id: u64) -> Option<Pos>;
    fn nearest(this: &'b Turn<'a>, name: &str) -> Option<(u64, Pos)>;
    fn random(this: &'b mut Turn<'a>, bound: u64) -> u64;
});
functions!(Builder {
    fn pool(this: Builder, pool: Arc<ThreadPool>) -> Builder;
    fn simd(this: Builder, simd: Simd) -> Builder;
    fn hashing(this: Builder, hashing: bool) -> Builder;
    fn build(this: Builder) -> Result<Simulation, SimError>;
    fn restore(this: Builder, snapshot: &[u8]) -> Result<Simulation, SimError>;
});
functions!(Tally {
    fn pairs(this: &'a Tally) -> u64;
    fn enters(this: &'a Tally) -> u64;
    fn leaves(this: &'a Tally) -> u64;
    fn shots(this: &'a Tally) -> u64;
    fn hits(this: &'a Tally) -> u64;
    fn broadcasts(this: &'a Tally) -> u64;
    fn deliveries(this: &'a Tally) -> u64;
    fn passed(this: &'a Tally) -> u64;
    fn failed(this: &'a Tally) -> u64;
});
functions!(Timings {
    fn spawns(this: &'a Timings) -> Duration;
    fn events(this: &'a Timings) -> Duration;
    fn behaviors(this: &'a Timings) -> Duration;
    fn projectiles(this: &'a Timings) -> Duration;
    fn visibility(this: &'a Timings) -> Duration;
    fn broadcasts(this: &'a Timings) -> Duration;
    fn checks(this: &'a Timings) -> Duration;
    fn total(this: &'a Timings) -> Duration;
    fn phases(this: &'a Timings) -> impl Iterator<Item = (&'static str, Duration)>;
});
functions!(Simd {
    fn best() -> Simd;
    fn available() -> impl Iterator<Item = Simd>;
});

fn generic<B: Behavior>(builder: Builder, mut own: B, turn: &mut Turn<'_>) -> (Builder, Action) {
    (builder.behavior::<B>("name"), own.decide(turn))
}

fn named(recorder: &mut Recorder, interest: &Interest) -> Result<(), RecordError> {
    recorder.record_named(0u64, interest, |id: u64| id)
}

const _: Channel = Channel::SIGHT;
const _: Channel = Channel::PROJECTILE;
const _: Channel = Channel::SOUND;
const _: Cell = Cell::VOID;
const _: Cell = Cell::FLOOR;
const _: Cell = Cell::WALL;
const _: Cell = Cell::WINDOW;
const _: Cell = Cell::WATER;
const _: Cell = Cell::BUSH;
const _: Cell = Cell::DOOR;
const _: Cell = Cell::STAIRS_UP;
const _: Cell = Cell::STAIRS_DOWN;
const _: [Direction; 4] = Direction::ALL;

traits! {
    u64: Key;
    Handle: Key;
    Members<'static>: Iterator<Item = u64>;
    InputError: From<MapError>;
    InterestError: From<MapError>;
    PlaceError: From<MapError>;
    SimError: From<InterestError>;
    ReplayError: From<RecordError>, From<InputError>, From<SimError>;
    InputError: Clone, Error, Display, Debug, Send, Sync;
    Warning: Clone, Debug, PartialEq, Eq, Display, Send, Sync;
    LoadedMap: Clone, Debug, Send, Sync;
    Place: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    Places: Clone, Debug, Default, PartialEq, Eq, Send, Sync;
    InterestError: Clone, Debug, PartialEq, Eq, Error, Send, Sync;
    Handle: Clone, Copy, PartialEq, Eq, Hash, Debug, Send, Sync;
    Members<'static>: Clone, ExactSizeIterator, FusedIterator, Debug, Send, Sync;
    Interest: Debug, Send, Sync;
    Totals: Clone, Copy, Debug, Default, PartialEq, Eq, Send, Sync;
    Reason: Clone, Debug, PartialEq, Eq, Display, Send, Sync;
    Settings: Clone, Copy, Debug, PartialEq, Eq, Hash, Send, Sync;
    Leave: Clone, Copy, Debug, PartialEq, Eq, Hash, Send, Sync;
    View<'static>: Clone, Copy, Debug, Send, Sync;
    Channel: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Send, Sync;
    CrossLayer: Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, Send, Sync;
    Cell: Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Send, Sync;
    Edit: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    MapError: Clone, Debug, PartialEq, Eq, Error, Send, Sync;
    Map: Clone, PartialEq, Eq, Debug, Send, Sync;
    Pos: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, Send, Sync;
    Direction: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Send, Sync;
    Route: Clone, Debug, Send, Sync;
    Router: Default, Debug, Send, Sync;
    Routes<'static>: Clone, Copy, Debug, Send, Sync;
    Step: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    Next: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    Trail: Clone, Debug, Default, Send, Sync;
    Placement: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    PlaceError: Clone, Debug, PartialEq, Error, Send, Sync;
    Transform: Clone, Copy, Debug, PartialEq, Send, Sync;
    Counts: Clone, Copy, Debug, Default, PartialEq, Eq, Send, Sync;
    RecordError: Debug, Error, Send, Sync;
    Loss: Clone, Debug, PartialEq, Eq, Display, Error, Send, Sync;
    Shot: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    ShotOutcome: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    Broadcast: Clone, Debug, PartialEq, Eq, Send, Sync;
    Failure: Clone, Debug, PartialEq, Eq, Send, Sync;
    Frame<'static>: Clone, Copy, Debug;
    Entity<'static>: Clone, Copy, Debug;
    Info: Clone, Debug, PartialEq, Send, Sync;
    Reader: Debug, Send;
    RecorderBuilder: Clone, Debug, Send, Sync;
    Recorder: Debug, Send;
    Recovery: Clone, Debug, Send, Sync;
    Comparison: Clone, Debug, Default, Send, Sync;
    Difference: Clone, Debug, PartialEq, Eq, Display, Send, Sync;
    ReplayError: Debug, Error, Send, Sync;
    Scenario: Clone, Debug, Send, Sync;
    Group: Clone, Debug, Send, Sync;
    Line: Clone, Copy, Debug, PartialEq, Eq, Send, Sync;
    Action: Clone, Debug, PartialEq, Eq, Send, Sync;
    Builder: Clone, Debug, Send, Sync;
    SimError: Debug, Error, Send, Sync;
    Simulation: Debug, Send, Sync;
    Tally: Clone, Copy, Debug, Default, PartialEq, Eq, Send, Sync;
    Timings: Clone, Copy, Debug, Default, PartialEq, Eq, Send, Sync;
    Simd: Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Display, FromStr, Send, Sync;
}

fields! {
    LoadedMap { map: Map, places: Places, warnings: Vec<Warning>, notes: Vec<String> }
    Place { at: Pos, width: u16, height: u16 }
    Totals { pairs: u64, enters: u64, leaves: u64 }
    Pos { x: u16, y: u16, layer: u8 }
    Shot {
        id: u64, fired: u64, shooter: u64, target: Option<u64>,
        from: Pos, to: Pos, at: Pos, outcome: ShotOutcome
    }
    Broadcast {
        sender: u64, at: Pos, message: String, channel: Option<String>,
        recipients: Vec<u64>
    }
    Failure { place: String, message: String }
}

/// These could be built whole, or matched without a wildcard.
fn closed(Pos { x: _, y: _, layer: _ }: Pos, direction: Direction, next: Next) {
    let (Direction::North | Direction::East | Direction::South | Direction::West) = direction;
    let (Next::Arrived | Next::Step(_) | Next::Unreachable) = next;
}

fn variants() {
    let _: fn(u64) -> _ = InterestError::UnknownId;
    let _ = InterestError::StaleHandle;
    let _: fn(u64) -> _ = InterestError::DuplicateId;
    let _: fn(MapError) -> _ = InterestError::Map;
    let _: fn(u8) -> _ = InterestError::Lookahead;
    let _ = InterestError::TooManyEntities;
    let _ = |limit: u64| InterestError::TooManyPairs { limit };
    let _ = Reason::InSight;
    let _ = Reason::Xray;
    let _: fn(Pos, Pos) -> _ = Reason::Lookahead;
    let _ = Reason::TeamMate;
    let _: fn(u64) -> _ = Reason::SeenByMate;
    let _ = Reason::AlwaysVisible;
    let _ = Reason::Kept;
    let _: fn(u32) -> _ = Reason::Lingering;
    let _ = Reason::Itself;
    let _ = Reason::NotWatching;
    let _: fn(u32) -> _ = Reason::Capped;
    let _ = Reason::Hidden;
    let _: fn(u8) -> _ = Reason::OutOfRange;
    let _ = |it| {
        if let Reason::Blocked { at, what, .. } = it {
            Some::<(Pos, &str)>((at, what))
        } else {
            None
        }
    };
    let _: fn(Pos) -> _ = Reason::Covered;
    let _ = Reason::Isolated;
    let _ = Leave::OutOfSight;
    let _ = Leave::Removed;
    let _ = CrossLayer::TopDown;
    let _ = CrossLayer::Roofed;
    let _ = CrossLayer::Isolated;
    let _ = |at: Pos, cell: Cell| Edit::Cell { at, cell };
    let _ = |at: Pos, open: bool| Edit::Door { at, open };
    let _ = |from: Pos, to: Pos, one_way: bool| Edit::Ramp { from, to, one_way };
    let _ = |from: Pos, to: Pos, one_way: bool| Edit::Portal { from, to, one_way };
    let _ = |at: Pos, direction: Direction, layer: u8| Edit::Link { at, direction, layer };
    let _ = |width: u32, height: u32| MapError::Size { width, height };
    let _ = |at: Pos, width: u16, height: u16| MapError::OffMap { at, width, height };
    let _: fn(Pos) -> _ = MapError::LayerZero;
    let _ = |at: Pos, found: &'static str| MapError::NotWalkable { at, found };
    let _ = |at: Pos, found: &'static str| MapError::NotADoor { at, found };
    let _ = |from: Pos, to: Pos| MapError::NotARamp { from, to };
    let _: fn(Pos) -> _ = MapError::PortalToItself;
    let _: fn(Pos) -> _ = MapError::LinkOffMap;
    let _ = MapError::TooManyBlocks;
    let _: fn(String) -> _ = MapError::TooManyChannels;
    let _ = Direction::North;
    let _ = Direction::East;
    let _ = Direction::South;
    let _ = Direction::West;
    let _ = Next::Arrived;
    let _: fn(Step) -> _ = Next::Step;
    let _ = Next::Unreachable;
    let _: fn(Pos) -> _ = Placement::Walked;
    let _: fn(Pos) -> _ = Placement::Jumped;
    let _: fn(Pos) -> _ = Placement::Blocked;
    let _: fn(Pos) -> _ = Placement::OverVoid;
    let _: fn(f64) -> _ = PlaceError::CellSize;
    let _: fn([f64; 2]) -> _ = PlaceError::NotFinite;
    let _: fn([f64; 2]) -> _ = PlaceError::OffMap;
    let _: fn(Pos) -> _ = PlaceError::NotWalkable;
    let _: fn(MapError) -> _ = PlaceError::Map;
    let _ = |file: String, error: io::Error| RecordError::Read { file, error };
    let _ = |file: String, error: io::Error| RecordError::Write { file, error };
    let _ = |file: String, found: &'static str| RecordError::Foreign { file, found };
    let _ = |file: String, version: u32| RecordError::NewerFormat { file, version };
    let _ = |file: String, version: u32| RecordError::NewerSightRules { file, version };
    let _ = |file: String, fault: &'static str| RecordError::HeaderLost { file, fault };
    let _: fn(Loss) -> _ = RecordError::Lost;
    let _ = |tick: u64, last: u64| RecordError::TickOrder { tick, last };
    let _ = RecordError::NotUpdated;
    let _: fn(&'static str) -> _ = RecordError::Setting;
    let _ = ShotOutcome::Flying;
    let _: fn(u64) -> _ = ShotOutcome::Hit;
    let _ = ShotOutcome::Miss;
    let _ = ShotOutcome::Blocked;
    let _: fn(RecordError) -> _ = ReplayError::Record;
    let _: fn(InputError) -> _ = ReplayError::Input;
    let _: fn(SimError) -> _ = ReplayError::Sim;
    let _ = |file: String| ReplayError::NoScenario { file };
    let _ = |file: String, version: u32| ReplayError::BehaviorVersion { file, version };
    let _ = |file: String, tick: u64, ticks: Option<RangeInclusive<u64>>| ReplayError::NoSuchTick {
        file,
        tick,
        ticks,
    };
    let _ = |file: String, tick: u64| ReplayError::Diverged { file, tick };
    let _: fn(String) -> _ = ReplayError::Request;
    let _ = Line::Clear;
    let _: fn(Pos) -> _ = Line::Blocked;
    let _: fn(Pos) -> _ = Line::Covered;
    let _ = Line::Isolated;
    let _: fn(Direction) -> _ = Action::Step;
    let _: fn(Pos) -> _ = Action::Towards;
    let _ = Action::Wait;
    let _: fn(String) -> _ = Action::Broadcast;
    let _ = Action::Despawn;
    let _ = Action::Done;
    let _ = |name: String, place: String| SimError::UnknownBehavior { name, place };
    let _ = |name: String, place: String, cause: String| SimError::BehaviorOptions {
        name,
        place,
        cause,
    };
    let _ = |name: String, cause: String| SimError::BehaviorState { name, cause };
    let _ = |found: u32| SimError::BehaviorVersion { found };
    let _: fn(&'static str) -> _ = SimError::BadSnapshot;
    let _ = |name: String, place: String, tick: u64| SimError::NoRoom { name, place, tick };
    let _ = |place: String, tick: u64| SimError::TooManyEntities { place, tick };
    let _ = |limit: u64, tick: u64| SimError::TooManyPairs { limit, tick };
    let _: fn(InterestError) -> _ = SimError::Interest;
    let _ = SimError::Stopped;
    let _ = Simd::Portable;
    let _ = Simd::Avx2;
    let _ = Simd::Avx512;
}
