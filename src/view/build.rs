//! Reads the ticks into a page, and keeps the page within its size.

use std::collections::BTreeSet;

use anyhow::{anyhow, bail, ensure};
use serde_json::json;

use super::bytes::{Section, Size};
use super::cells::pack_cells;
use super::entities::EntityTable;
use super::frames::Frames;
use super::html::html;
use super::reasons::{Questions, pack_reasons};
use super::tables::tables;
use super::terrain::Terrain;
use super::views::{History, Views};
use crate::draw::{Names, area_on, area_text, is_building, nobody};
use crate::map::{Map, Rect};
use crate::record::{Entity, Frame};
use crate::replay::{FrameSource, ReplayError};

/// How much more than its own size a page may take once a browser has unpacked it.
const UNPACKED_FACTOR: u64 = 16;
const UNPACKED_LEAST: u64 = 64 << 20;
const UNPACKED_MOST: u64 = 1 << 30;
/// About what the script's objects take for a frame, an entity and a changed cell.
const OBJECT_BYTES: u64 = 200;
/// Everyone's views are computed only while each byte of the limit costs no more work than this.
const WORK_PER_BYTE: u64 = 1500;
/// Reasons are found only while each line that they take has this many bytes of the limit.
const BYTES_PER_LINE: u64 = 2;
/// Room for the notes that are written after the views are packed.
const LATE_BYTES: u64 = 1500;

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
    /// Why not everyone's reasons are there, if so.
    pub(crate) unexplained: Option<String>,
}

/// Whose views or reasons a page has.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Whose {
    Everyone,
    Watched,
    Nobody,
}

impl Page {
    pub(crate) fn of_map(map: &Map, request: &Request) -> anyhow::Result<Self> {
        let frame = Frame::without_entities(map);
        let mut builder = Builder::new(request, &frame, Names::default())?;
        builder.add(&frame)?;
        let reopen = || Err(ReplayError::Request("a map has no ticks".into()));
        builder.finish(Vec::new(), &[], 1.0, reopen, |_, _, _| {})
    }

    /// `None` if the source has no tick. `reopen` gives it anew, deriving its sets. `progress` is
    /// told the unit, the done and the total.
    pub(crate) fn build(
        source: &mut FrameSource,
        reopen: impl Fn() -> Result<FrameSource, ReplayError>,
        request: &Request,
        mut progress: impl FnMut(&'static str, u64, u64),
    ) -> anyhow::Result<Option<Self>> {
        let known = source.names();
        let is_unknown = |who: &&String| known.as_ref().is_some_and(|it| !it.contains(who));
        let unmatched =
            |who: &str| nobody("--watch", who, known.as_deref(), "in the ticks and area shown");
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
        let (phases, tick_rate) = (source.phase_names(), source.info().tick_rate());
        builder.finish(notes, &phases, tick_rate, reopen, progress).map(Some)
    }
}

struct Builder<'a> {
    request: &'a Request,
    area: Rect,
    is_cut: bool,
    is_building: bool,
    cells: Section,
    heights: Size,
    terrain: Terrain,
    frames: Frames,
    history: History,
    /// `None` once it is too much work.
    all_views: Option<Views>,
    watched_views: Views,
    watched: BTreeSet<u32>,
    /// For everyone, and for the watched. Counting stops once it is too much.
    reason_work: [u64; 2],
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
        let cells = cells.filter(|(cells, heights)| request.fits(cells.size() + *heights));
        let (cells, heights) = cells.ok_or_else(|| request.too_large("with its map alone"))?;
        Ok(Self {
            request,
            area,
            is_cut: area != area_on(map, None)?,
            is_building: is_building(map, area),
            cells,
            heights,
            terrain: Terrain::new(map, area),
            frames: Frames::new(EntityTable::new(names), area),
            history: History::new(map),
            all_views: Some(Views::default()),
            watched_views: Views::default(),
            watched: BTreeSet::new(),
            reason_work: [0; 2],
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
        let (questions, most) = (Questions::new(frame, &entities), self.request.max_reason_work());
        let ask = |work: &mut u64, entity: &Entity<'_>| {
            *work += if *work <= most { questions.work(entity) } else { 0 };
        };
        for entity in entities.iter().filter(is_inside) {
            ask(&mut self.reason_work[0], entity);
            self.terrain.layers.insert(entity.position().layer);
            self.all_views.iter_mut().for_each(|views| want(views, entity));
        }
        self.all_views.take_if(|views| views.work / WORK_PER_BYTE > self.request.max_bytes);
        for (who, matched) in self.request.watch.iter().zip(&mut self.matched) {
            for entity in frame.find(who).iter().filter(is_inside) {
                *matched = true;
                self.watched.insert(self.frames.entities.slot(entity.id()));
                want(&mut self.watched_views, entity);
                ask(&mut self.reason_work[1], entity);
            }
        }
        let when = || self.request.too_large(&format!("by tick {}", frame.tick()));
        ensure!(self.request.fits(self.size()), when());
        Ok(())
    }

    /// Of the cells and the frames.
    fn size(&self) -> Size {
        let objects = self.frames.count as usize + self.frames.entities.stays.len() + self.repaints;
        let objects = Size { packed: 0, unpacked: objects as u64 * OBJECT_BYTES };
        self.cells.size() + self.heights + self.frames.section.size() + objects
    }

    fn finish(
        mut self,
        mut notes: Vec<String>,
        phases: &[String],
        tick_rate: f64,
        reopen: impl Fn() -> Result<FrameSource, ReplayError>,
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

        let ([views, masks], shaded) = self.pack_views(used, &mut progress)?;
        let used = used + views.size() + masks.size();
        let ([reasons, wordings], explained) = self.pack_reasons(used, reopen, progress)?;
        let unshaded = (shaded != Whose::Everyone).then(|| request.unshaded());
        let unexplained = explained.unexplained().map(String::from);
        tables["shadesAll"] = json!(unshaded.is_none());
        tables["explains"] = json!(explained);
        tables["notes"] =
            notes.into_iter().chain(unshaded.clone()).chain(unexplained.clone()).collect();
        let html = html(&[
            ("tables", &Section::of(&serde_json::to_vec(&tables)?)?),
            ("terrain", &self.cells),
            ("frames", &self.frames.section),
            ("views", &views),
            ("masks", &masks),
            ("reasons", &reasons),
            ("wordings", &wordings),
        ]);
        let entities = self.frames.entities.stays.values().flatten().count();
        Ok(Page { html, ticks, entities, failures, unshaded, unexplained })
    }

    fn pack_views(
        &self,
        used: Size,
        mut progress: impl FnMut(&'static str, u64, u64),
    ) -> anyhow::Result<([Section; 2], Whose)> {
        let mut pack = |views: &Views| {
            let mut done = 0;
            let report = |more| {
                done += more as u64;
                progress("views", done, views.len() as u64);
            };
            views.pack(&self.history, self.area, |size| self.request.fits(used + size), report)
        };
        if let Some(everyone) = self.all_views.as_ref().map(&mut pack).transpose()?.flatten() {
            return Ok((everyone, Whose::Everyone));
        }
        let too_large = || self.request.too_large("with the views of all whom --watch names");
        Ok((pack(&self.watched_views)?.ok_or_else(too_large)?, Whose::Watched))
    }

    fn pack_reasons(
        &self,
        used: Size,
        reopen: impl Fn() -> Result<FrameSource, ReplayError>,
        mut progress: impl FnMut(&'static str, u64, u64),
    ) -> anyhow::Result<([Section; 2], Whose)> {
        let none = || anyhow::Ok([Section::of(&[])?, Section::of(&[])?]);
        let (table, [first, last]) = (&self.frames.entities, self.ticks);
        for (whose, work) in [Whose::Everyone, Whose::Watched].into_iter().zip(self.reason_work) {
            if work == 0 {
                let is_nobody = whose == Whose::Watched && self.watched.is_empty();
                return Ok((none()?, if is_nobody { Whose::Nobody } else { whose }));
            } else if work > self.request.max_reason_work() {
                continue;
            }
            // A recording under later rules has sets to show, but this release cannot explain them.
            let Ok(source) = reopen() else { break };
            let is_watched = |id| {
                table.stays.get_index_of(&id).is_some_and(|it| self.watched.contains(&(it as u32)))
            };
            let is_wanted = |it: &Entity<'_>| {
                self.area.contains(it.position())
                    && (whose == Whose::Everyone || is_watched(it.id()))
            };
            let fits = |size| self.request.fits(used + size);
            let report = |done| progress("reasons", done, last - first);
            if let Some(packed) = pack_reasons(source, self.ticks, table, is_wanted, fits, report)?
            {
                return Ok((packed, whose));
            }
        }
        Ok((none()?, Whose::Nobody))
    }
}

impl Whose {
    fn unexplained(self) -> Option<&'static str> {
        match self {
            Self::Everyone => None,
            Self::Watched => Some(
                "Everyone's reasons are too much for one page, so it explains the policies only \
                 for the entities that --watch names.",
            ),
            Self::Nobody => Some(
                "The reasons are too much for one page, so it explains lines but not policies: \
                 name a few entities with --watch, or take fewer ticks.",
            ),
        }
    }
}

impl Request {
    fn max_unpacked(&self) -> u64 {
        (self.max_bytes * UNPACKED_FACTOR).clamp(UNPACKED_LEAST, UNPACKED_MOST)
    }

    fn max_reason_work(&self) -> u64 {
        self.max_bytes / BYTES_PER_LINE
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
