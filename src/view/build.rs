//! Reads the ticks into a page, and keeps the page within its size.

use std::collections::BTreeSet;

use anyhow::{anyhow, bail, ensure};
use serde_json::json;

use super::bytes::{Section, Size};
use super::entities::EntityTable;
use super::frames::Frames;
use super::html::html;
use super::tables::tables;
use super::terrain::{Terrain, pack_cells};
use super::views::{History, Views};
use crate::draw::{Names, area_on, area_text, is_building, nobody};
use crate::map::Rect;
use crate::record::{Entity, Frame};
use crate::replay::FrameSource;

/// How much more than its own size a page may take once a browser has unpacked it.
const UNPACKED_FACTOR: u64 = 16;
const UNPACKED_LEAST: u64 = 64 << 20;
const UNPACKED_MOST: u64 = 1 << 30;
/// About what the script's objects take for a frame, an entity and a changed cell.
const OBJECT_BYTES: u64 = 200;
/// Everyone's views are computed only while each byte of the limit costs no more work than this.
const WORK_PER_BYTE: u64 = 1500;
/// Room for the notes that are written after the views are packed.
const LATE_BYTES: u64 = 1000;

pub(crate) struct Request {
    pub(crate) title: String,
    /// The start of the command that explains a pair.
    pub(crate) why: String,
    pub(crate) area: Option<Rect>,
    pub(crate) watch: Vec<String>,
    pub(crate) max_bytes: u64,
}

pub(crate) struct Page {
    pub(crate) html: String,
    pub(crate) ticks: [u64; 2],
    pub(crate) entities: usize,
    pub(crate) failures: usize,
    /// Why not everyone's view is shaded, if so.
    pub(crate) unshaded: Option<String>,
}

impl Page {
    /// `None` if the source has no tick. `progress` is told the unit, the done and the total.
    pub(crate) fn build(
        source: &mut FrameSource,
        request: &Request,
        mut progress: impl FnMut(&'static str, u64, u64),
    ) -> anyhow::Result<Option<Self>> {
        let known = source.names();
        let is_unknown = |who: &&String| known.as_ref().is_some_and(|it| !it.contains(who));
        let unmatched = |who: &str| nobody(who, known.as_deref(), "in the ticks and area shown");
        let names = request.watch.iter().filter(|who| who.parse::<u64>().is_err());
        if let Some(who) = names.into_iter().find(is_unknown) {
            bail!(unmatched(who));
        }
        let total = source.ticks().map_or(0, |it| (it.end() - it.start()).saturating_add(1));
        let mut builder = None;
        while let Some(frame) = source.next_frame()? {
            let builder = match &mut builder {
                Some(builder) => builder,
                none => none.insert(Builder::new(request, &frame, Names::new(known.as_deref()))?),
            };
            builder.add(&frame)?;
            progress("ticks", builder.frames.count.into(), total);
        }
        let Some(builder) = builder else { return Ok(None) };
        if let Some((who, _)) = request.watch.iter().zip(&builder.matched).find(|(_, it)| !**it) {
            bail!(unmatched(who));
        }
        let losses = source.losses().iter().map(ToString::to_string);
        let notes = source.notes().into_iter().chain(losses).collect();
        builder.finish(notes, &source.phase_names(), source.info().tick_rate(), progress).map(Some)
    }
}

struct Builder<'a> {
    request: &'a Request,
    area: Rect,
    is_cut: bool,
    is_building: bool,
    cells: Section,
    terrain: Terrain,
    frames: Frames,
    history: History,
    /// `None` once it is too much work.
    all_views: Option<Views>,
    watched_views: Views,
    watched: BTreeSet<u32>,
    /// For each `--watch`.
    matched: Vec<bool>,
    ticks: [u64; 2],
    failures: usize,
    repaints: usize,
}

impl<'a> Builder<'a> {
    fn new(request: &'a Request, first: &Frame<'_>, names: Names) -> anyhow::Result<Self> {
        let map = first.map();
        let area = area_on(map, request.area)?;
        let cells = pack_cells(map, area, request.max_unpacked())?;
        let cells = cells.filter(|cells| request.fits(cells.size()));
        Ok(Self {
            request,
            area,
            is_cut: area != area_on(map, None)?,
            is_building: is_building(map, area),
            cells: cells.ok_or_else(|| request.too_large("with its map alone"))?,
            terrain: Terrain::new(map, area),
            frames: Frames::new(EntityTable::new(names), area),
            history: History::new(map),
            all_views: Some(Views::default()),
            watched_views: Views::default(),
            watched: BTreeSet::new(),
            matched: vec![false; request.watch.len()],
            ticks: [first.tick(); 2],
            failures: 0,
            repaints: 0,
        })
    }

    fn add(&mut self, frame: &Frame<'_>) -> anyhow::Result<()> {
        let (number, entities, area) = (self.frames.count, frame.entities(), self.area);
        let (cells, repaints) = self.terrain.advance(frame.map(), number);
        self.history.note(number, &cells);
        self.frames.add(frame, &entities, &repaints)?;
        self.ticks[1] = frame.tick();
        self.failures += frame.failures().len();
        self.repaints += repaints.len();

        let is_inside = |entity: &&Entity<'_>| area.contains(entity.position());
        let want = |views: &mut Views, entity: &Entity<'_>| {
            views.want(&self.history, number, entity.position(), entity.settings().range());
        };
        for entity in entities.iter().filter(is_inside) {
            self.terrain.layers.insert(entity.position().layer);
            self.all_views.iter_mut().for_each(|views| want(views, entity));
        }
        self.all_views.take_if(|views| views.work / WORK_PER_BYTE > self.request.max_bytes);
        for (who, matched) in self.request.watch.iter().zip(&mut self.matched) {
            for entity in frame.find(who).iter().filter(is_inside) {
                *matched = true;
                self.watched.insert(self.frames.entities.slot(entity.id()));
                want(&mut self.watched_views, entity);
            }
        }
        let when = || self.request.too_large(&format!("by tick {}", frame.tick()));
        ensure!(self.request.fits(self.size()), when());
        Ok(())
    }

    /// Of the cells and the frames.
    fn size(&self) -> Size {
        let objects =
            self.frames.count as usize + self.frames.entities.entrances.len() + self.repaints;
        let objects = Size { packed: 0, unpacked: objects as u64 * OBJECT_BYTES };
        self.cells.size() + self.frames.section.size() + objects
    }

    fn finish(
        mut self,
        mut notes: Vec<String>,
        phases: &[String],
        tick_rate: f64,
        mut progress: impl FnMut(&'static str, u64, u64),
    ) -> anyhow::Result<Page> {
        let Self { request, area, ticks, failures, .. } = self;
        self.frames.section.close()?;
        if self.is_cut {
            notes.push(format!("Only the area {} is shown, and counted.", area_text(area)));
        }
        let mut tables = tables(&mut self.frames.entities, &self.terrain, phases);
        tables["title"] = json!(request.title);
        tables["why"] = json!(request.why);
        tables["notes"] = json!(notes);
        tables["tickRate"] = json!(tick_rate);
        tables["area"] =
            json!({ "x": area.x, "y": area.y, "width": area.width, "height": area.height });
        tables["isBuilding"] = json!(self.is_building);
        tables["watched"] = json!(self.watched);
        let shell = Size { packed: html(&[]).len() as u64 + LATE_BYTES, unpacked: 0 };
        let used = shell + self.size() + Section::of(&serde_json::to_vec(&tables)?)?.size();
        ensure!(request.fits(used), request.too_large(&format!("by tick {}", ticks[1])));

        let mut pack = |views: &Views| {
            let mut done = 0;
            let report = |more| {
                done += more as u64;
                progress("views", done, views.len() as u64);
            };
            views.pack(&self.history, area, |size| request.fits(used + size), report)
        };
        let everyone = self.all_views.as_ref().map(&mut pack).transpose()?.flatten();
        let unshaded = everyone.is_none().then(|| request.unshaded());
        let [views, masks] = match everyone {
            Some(sections) => sections,
            None => pack(&self.watched_views)?
                .ok_or_else(|| request.too_large("with the views of all whom --watch names"))?,
        };
        tables["shadesAll"] = json!(unshaded.is_none());
        tables["notes"] = notes.into_iter().chain(unshaded.clone()).collect();
        let html = html(&[
            ("tables", &Section::of(&serde_json::to_vec(&tables)?)?),
            ("terrain", &self.cells),
            ("frames", &self.frames.section),
            ("views", &views),
            ("masks", &masks),
        ]);
        let entities = self.frames.entities.entrances.values().flatten().count();
        Ok(Page { html, ticks, entities, failures, unshaded })
    }
}

impl Request {
    fn max_unpacked(&self) -> u64 {
        (self.max_bytes * UNPACKED_FACTOR).clamp(UNPACKED_LEAST, UNPACKED_MOST)
    }

    fn fits(&self, size: Size) -> bool {
        size.packed <= self.max_bytes && size.unpacked <= self.max_unpacked()
    }

    fn too_large(&self, when: &str) -> anyhow::Error {
        anyhow!(
            "{when} the page is past its limit of {} MB, or {} MB once unpacked: cut a window with \
             --from, --to or --area, or raise --max-size",
            self.max_bytes as f64 / 1e6,
            self.max_unpacked() / 1_000_000,
        )
    }

    fn unshaded(&self) -> String {
        let start = "Everyone's views are too much for one page, so";
        if self.watch.is_empty() {
            format!("{start} none is shaded: name some entities with --watch. All sets are there.")
        } else {
            format!("{start} only those of the entities that --watch names are shaded.")
        }
    }
}
