//! The ticks to draw, gathered first, since the size and legend of a picture depend on them all.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::area::{area_around, area_on};
use super::cell_kind::CellKind;
use super::heights::{Altitude, FloorRange, kind_under_cut};
use super::layers::{is_building, layers_in};
use super::names::{Names, nobody};
use super::passage::{Passage, passages};
use crate::map::{Map, Pos, Rect};
use crate::record::{Entity, Frame, Shot};
use crate::replay::FrameSource;

const MAX_TICKS: usize = 10_000;
const MAX_FIGURES: usize = 50_000_000;
/// Columns round a watcher's range, so that those just out of it show too.
const SURROUNDINGS: u16 = 3;
const LOOKOUT: &str = "lookout";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Layout {
    /// The layers over each other, as seen from above
    Stacked,
    /// Each layer by itself
    Side,
}

/// What the user asked to see.
pub(crate) struct Framing {
    pub(crate) area: Option<Rect>,
    /// Empty for all.
    pub(crate) layers: Vec<u8>,
    pub(crate) layout: Option<Layout>,
    /// An [`Altitude`] over which nothing is drawn.
    pub(crate) cut: Option<f64>,
    pub(crate) watch: Option<String>,
    /// To whom the watcher's line is drawn.
    pub(crate) target: Option<String>,
    pub(crate) has_entities: bool,
    pub(crate) every: u64,
}

pub(crate) struct Film {
    pub(super) title: String,
    pub(super) names: Names,
    /// The layers of each panel, from the lowest.
    pub(super) panels: Vec<Vec<u8>>,
    /// `None` colours floors by their layer.
    pub(super) shading: Option<FloorRange>,
    /// Never empty, and all with areas of one size.
    pub(super) ticks: Vec<DrawnTick>,
    pub(crate) notes: Vec<String>,
}

pub(super) struct DrawnTick {
    /// `None` for a map by itself.
    pub(super) tick: Option<u64>,
    pub(super) map: Arc<Map>,
    pub(super) area: Rect,
    /// In the map's heights.
    cut: Option<i32>,
    is_uneven: bool,
    pub(super) figures: Vec<Figure>,
    pub(super) watcher: Option<Watcher>,
    /// Where the watcher and the target stand, while both live.
    pub(super) line: Option<[Pos; 2]>,
    pub(super) shots: Vec<Shot>,
    pub(super) broadcasts: Vec<Pos>,
}

#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub(super) at: Pos,
    pub(super) name: u32,
    pub(super) role: Role,
}

/// What an entity is to the watcher. Later ones are drawn over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Other,
    /// In range, but not in the set.
    Missed,
    Seen,
    Watcher,
}

pub(super) struct Watcher {
    pub(super) label: String,
    pub(super) at: Pos,
    pub(super) range: u8,
    pub(super) set_size: usize,
}

impl Film {
    /// With a `lookout`, it shows what is seen from that cell within a range.
    pub(crate) fn of_map(
        title: &str,
        map: Map,
        lookout: Option<(Pos, u8)>,
        framing: &Framing,
    ) -> anyhow::Result<Self> {
        let area = area_on(&map, framing.area)?;
        let (mut drawn, mut names) =
            (DrawnTick::bare(Arc::new(map), area, framing), Names::default());
        if let Some((at, range)) = lookout {
            let figure = Figure { at, name: names.number(LOOKOUT), role: Role::Watcher };
            drawn.figures.extend(drawn.shows(at).then_some(figure));
            drawn.watcher = Some(Watcher { label: LOOKOUT.into(), at, range, set_size: 0 });
        }
        let mut ticks = vec![drawn];
        if framing.area.is_none() {
            follow_watcher(&mut ticks);
        }
        Self::new(title, names, ticks, framing)
    }

    /// Takes the source's first tick or, if `is_moving`, all of them. `None` if it has none.
    pub(crate) fn shoot(
        source: &mut FrameSource,
        title: &str,
        framing: &Framing,
        is_moving: bool,
        mut progress: impl FnMut(),
    ) -> anyhow::Result<Option<Self>> {
        let known = source.names();
        let mut names = Names::new(known.as_deref());
        let (mut ticks, mut notes) = (Vec::<DrawnTick>::new(), Vec::new());
        let wanted =
            [(&framing.watch, "--watch", "watching"), (&framing.target, "--target", "aiming at")];
        let (mut chosen, mut figures, mut skip) = ([None; 2], 0, 0);
        while let Some(frame) = source.next_frame()? {
            progress();
            if skip > 0 {
                skip -= 1;
                continue;
            }
            skip = framing.every - 1;
            for ((who, _, verb), id) in wanted.into_iter().zip(&mut chosen) {
                let Some(who) = who.as_ref().filter(|_| id.is_none()) else { continue };
                let found = frame.find(who);
                *id = found.first().map(Entity::id);
                if let [first, _, ..] = found[..] {
                    let (count, id) = (found.len(), first.id());
                    notes.push(format!("{count} are named `{who}`: {verb} the one with id {id}"));
                }
            }
            let unchanged = ticks.last().filter(|it| it.map.revision() == frame.map().revision());
            let map = unchanged.map_or_else(|| frame.map().clone().into(), |it| it.map.clone());
            let mut drawn = DrawnTick::bare(map, area_on(frame.map(), framing.area)?, framing);
            drawn.tick = Some(frame.tick());
            if framing.has_entities {
                drawn.fill(&frame, chosen, &mut names);
            }
            figures += drawn.figures.len();
            ticks.push(drawn);
            ensure!(
                ticks.len() <= MAX_TICKS && figures <= MAX_FIGURES,
                "by tick {} this is too much to draw: the limits are {MAX_TICKS} ticks, and \
                 {MAX_FIGURES} entities summed over them. Choose less with --from, --to, --every \
                 or --area",
                frame.tick(),
            );
            if !is_moving {
                break;
            }
        }
        let Some(last) = ticks.last().and_then(|drawn| drawn.tick) else { return Ok(None) };
        for ((who, flag, _), id) in wanted.into_iter().zip(chosen) {
            let Some(who) = who.as_ref().filter(|_| id.is_none()) else { continue };
            let place = if is_moving { "on these ticks".into() } else { format!("on tick {last}") };
            bail!(nobody(flag, who, known.as_deref(), &place));
        }
        if framing.area.is_none() {
            follow_watcher(&mut ticks);
        }
        Ok(Some(Self { notes, ..Self::new(title, names, ticks, framing)? }))
    }

    fn new(
        title: &str,
        names: Names,
        ticks: Vec<DrawnTick>,
        wish: &Framing,
    ) -> anyhow::Result<Self> {
        let mut layers: BTreeSet<u8> = wish.layers.iter().copied().collect();
        let top = ticks.iter().map(|drawn| drawn.map.top_layer()).fold(1, u8::max);
        if let Some(layer) = layers.last().filter(|&&layer| layer > top) {
            bail!("--layer {layer}: the map's highest layer is {top}");
        }
        for drawn in ticks.iter().filter(|_| wish.layers.is_empty()) {
            layers.extend(layers_in(&drawn.map, drawn.area));
            layers.extend(drawn.figures.iter().map(|figure| figure.at.layer));
        }
        let layers: Vec<u8> = if layers.is_empty() { vec![1] } else { Vec::from_iter(layers) };
        let is_stacked = wish.layout.map_or_else(
            || wish.cut.is_some() || !is_building(&ticks[0].map, ticks[0].area),
            |layout| layout == Layout::Stacked,
        );
        let panels = layers.chunks(if is_stacked { layers.len() } else { 1 }).map(Vec::from);
        let changes = ticks.chunk_by(|a, b| Arc::ptr_eq(&a.map, &b.map) && a.area == b.area);
        let floors = changes.filter_map(|same| FloorRange::of(&same[0].map, same[0].area));
        let shading = floors.reduce(FloorRange::union).and_then(|it| it.under(ticks[0].cut));
        let (title, panels) = (title.into(), panels.collect());
        Ok(Self { title, names, panels, shading, ticks, notes: Vec::new() })
    }

    pub(crate) fn len(&self) -> usize {
        self.ticks.len()
    }

    pub(super) fn heading(&self, drawn: &DrawnTick) -> String {
        let tick = drawn.tick.map(|tick| format!(", tick {tick}")).unwrap_or_default();
        let watcher =
            drawn.watcher.as_ref().map(|Watcher { label, at, range, set_size }| match drawn.tick {
                Some(_) => format!(": {label} at {at} sees {set_size}"),
                None => format!(": the view from {at}, within {range}"),
            });
        format!("{}{tick}{}", self.title, watcher.unwrap_or_default())
    }

    pub(super) fn name(&self, name: u32) -> &str {
        Some(self.names.texts()[name as usize].as_str())
            .filter(|text| !text.is_empty())
            .unwrap_or("no name")
    }
}

impl DrawnTick {
    fn bare(map: Arc<Map>, area: Rect, framing: &Framing) -> Self {
        let (tick, figures, watcher, line, shots, broadcasts) = Default::default();
        let cut = framing.cut.map(|altitude| Altitude::of(&map).to_height(altitude));
        let is_uneven = map.has_heights_in(area);
        Self { tick, map, area, cut, is_uneven, figures, watcher, line, shots, broadcasts }
    }

    /// `chosen` are the ids of the watcher and the target.
    fn fill(&mut self, frame: &Frame<'_>, chosen: [Option<u64>; 2], names: &mut Names) {
        let [watcher, target] = chosen.map(|id| frame.entity(id?));
        self.line = watcher.zip(target).map(|(from, to)| [from.position(), to.position()]);
        let set = watcher.map(|it| it.sees()).unwrap_or_default();
        let role = |entity: &Entity<'_>| {
            let Some(watcher) = watcher else { return Role::Other };
            let range = u64::from(watcher.settings().range());
            let distance = watcher.position().distance_squared(entity.position());
            match entity.id() {
                id if id == watcher.id() => Role::Watcher,
                id if set.binary_search(&id).is_ok() => Role::Seen,
                _ if range > 0 && distance <= range * range => Role::Missed,
                _ => Role::Other,
            }
        };
        let mut entities = frame.entities();
        entities.retain(|entity| self.shows(entity.position()));
        for entity in &entities {
            let name = names.number(entity.name());
            self.figures.push(Figure { at: entity.position(), name, role: role(entity) });
        }
        self.figures.sort_by_key(|figure| (figure.role, figure.at.layer));
        self.watcher = watcher.map(|it| Watcher {
            label: format!("{} #{}", it.name(), it.id()).trim_start().into(),
            at: it.position(),
            range: it.settings().range(),
            set_size: set.len(),
        });
        self.shots = frame.shots().into();
        self.broadcasts = frame.broadcasts().iter().map(|broadcast| broadcast.at).collect();
    }

    /// The cells in the area that the engine finds visible to the watcher.
    pub(super) fn view(&self) -> BTreeSet<Pos> {
        let cells = self.watcher.iter().flat_map(|it| self.map.visible_cells(it.at, it.range));
        cells.flatten().filter(|&at| self.shows(at)).collect()
    }

    pub(super) fn passages(&self) -> Vec<Passage> {
        passages(&self.map, self.area).into_iter().filter(|it| self.shows(it.from)).collect()
    }

    fn shows(&self, at: Pos) -> bool {
        self.area.contains(at) && self.cut.is_none_or(|cut| self.map.profile(at).floor <= cut)
    }

    pub(super) fn kind(&self, at: Pos) -> CellKind {
        kind_under_cut(&self.map, at, self.cut)
    }

    /// The one of `layers` that has the highest cell in a column.
    pub(super) fn top(&self, at: Pos, layers: &[u8]) -> Option<u8> {
        let present = layers.iter().filter(|&&it| self.kind(at.on_layer(it)) != CellKind::Void);
        present.copied().max_by_key(|&layer| self.rank(at.on_layer(layer)))
    }

    /// Whether a higher cell of `layers` hides a position from the picture's reader.
    pub(super) fn is_covered(&self, at: Pos, layers: &[u8]) -> bool {
        self.top(at, layers).is_some_and(|top| self.rank(at.on_layer(top)) > self.rank(at))
    }

    /// Whether it is covered from a lower layer, which is drawn before it. A mesh has such cells.
    pub(super) fn is_buried(&self, at: Pos, layers: &[u8]) -> bool {
        self.is_uneven
            && self.is_covered(at, &layers[..layers.partition_point(|&it| it < at.layer)])
    }

    fn rank(&self, at: Pos) -> (i32, u8) {
        (self.map.profile(at).floor, at.layer)
    }
}

/// Cuts each tick to the watcher's surroundings. While it is absent, the window waits.
fn follow_watcher(ticks: &mut [DrawnTick]) {
    let watchers = || ticks.iter().filter_map(|drawn| drawn.watcher.as_ref());
    let range = watchers().map(|watcher| watcher.range).max();
    let Some((mut centre, range)) = watchers().next().map(|it| it.at).zip(range) else { return };
    for drawn in ticks {
        centre = drawn.watcher.as_ref().map_or(centre, |watcher| watcher.at);
        drawn.area = area_around(&drawn.map, centre, u16::from(range) + SURROUNDINGS);
        drawn.figures.retain(|figure| drawn.area.contains(figure.at));
    }
}
