//! The checks that all tables share: names, ticks, cells and regions.

use std::fmt::Display;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::import::{AreaValue, LegendCell, Places, PosValue};
use crate::input::{InputError, OneOrTwo, OptionalKey, Source, Span, Spanned, Whole};
use crate::scenario::ids::{GroupId, RegionId};
use crate::scenario::origin::Origin;
use crate::scenario::plan::{Plan, Site};
use crate::scenario::region::Region;
use crate::{Map, Pos};

pub(super) type Result<T> = std::result::Result<T, InputError>;

/// Finds the cell that a character of the legend, or a word, stands for.
pub(in crate::scenario) type CellFinder<'a> = &'a dyn Fn(&Spanned<String>) -> Result<LegendCell>;

/// Adds the tables of one file to a plan.
pub(in crate::scenario) struct Resolver<'a> {
    pub(super) source: &'a Source,
    pub(super) map: &'a Map,
    /// The map with every cell that an event makes walkable, at whatever tick.
    pub(super) future_map: Map,
    pub(super) places: &'a Places,
    pub(super) legend: CellFinder<'a>,
    /// The ticks that this file may name.
    pub(super) ticks: RangeInclusive<u64>,
    pub(super) plan: &'a mut Plan,
    pub(super) groups: FxHashMap<String, GroupId>,
}

impl<'a> Resolver<'a> {
    pub(in crate::scenario) fn new(
        source: &'a Source,
        (map, places, legend): (&'a Map, &'a Places, CellFinder<'a>),
        ticks: RangeInclusive<u64>,
        plan: &'a mut Plan,
    ) -> Self {
        Self {
            groups: plan.groups.iter().map(|group| group.name.clone()).zip(0..).collect(),
            future_map: map.clone(),
            source,
            map,
            places,
            legend,
            ticks,
            plan,
        }
    }

    pub(super) fn origin(&self, span: &Span) -> Origin {
        Origin { source: self.source.clone(), span: span.clone() }
    }

    pub(super) fn error(&self, span: &Span, cause: impl Display) -> InputError {
        self.source.error(span.clone(), cause)
    }

    /// Refuses `key` if it is given.
    pub(super) fn forbid<T>(&self, key: &OptionalKey<T>, cause: impl Display) -> Result<()> {
        key.as_ref().map_or(Ok(()), |key| Err(self.error(&key.span, cause)))
    }

    /// Refuses a table that has none of `keys`, or several. `what` is as in "an event has one
    /// action".
    pub(super) fn exactly_one(
        &self,
        table: &Span,
        what: &str,
        keys: &[(&str, Option<&Span>)],
    ) -> Result<()> {
        let mut given = keys.iter().filter_map(|&(name, span)| Some((name, span?)));
        match (given.next(), given.next()) {
            (Some(_), None) => Ok(()),
            (Some((first, _)), Some((second, span))) => {
                Err(self.error(span, format!("{what}, but this has `{first}` and `{second}`")))
            }
            (None, _) => {
                let names: Vec<String> = keys.iter().map(|(name, _)| format!("`{name}`")).collect();
                Err(self
                    .error(table, format!("{what}, but this has none"))
                    .with_help(format!("add one of {}", names.join(", "))))
            }
        }
    }

    pub(super) fn group(&self, name: &Spanned<String>) -> Result<GroupId> {
        self.groups.get(&name.value).copied().ok_or_else(|| {
            self.error(&name.span, format!("no spawn is named `{}`", name.value))
                .suggesting(&name.value, self.plan.groups.iter().map(|group| &group.name))
        })
    }

    pub(super) fn optional_group(&self, name: &OptionalKey<String>) -> Result<Option<GroupId>> {
        name.as_ref().map(|name| self.group(name)).transpose()
    }

    pub(super) fn tick(&self, tick: &Spanned<Whole<u64>>) -> Result<u64> {
        let (Whole(number), first, last) = (tick.value, *self.ticks.start(), *self.ticks.end());
        if number > last {
            Err(self
                .error(&tick.span, format!("tick {number} is after the last tick, {last}"))
                .with_help(format!("write `ticks = {number}` at the top of the file")))
        } else if number < first {
            let cause = format!("tick {number} has already run: the next is tick {first}");
            Err(self.error(&tick.span, cause))
        } else {
            Ok(number)
        }
    }

    /// The last tick of something that starts on `first`.
    pub(super) fn until(&self, until: &OptionalKey<Whole<u64>>, first: u64) -> Result<Option<u64>> {
        match until {
            Some(until) if until.value.0 < first => Err(self.error(
                &until.span,
                format!("`until = {}` is before `tick = {first}`", until.value.0),
            )),
            Some(until) => self.tick(until).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn at_least_one<T: Copy + Default + Eq>(
        &self,
        key: &OptionalKey<Whole<T>>,
    ) -> Result<Option<T>> {
        match key {
            Some(number) if number.value.0 == T::default() => {
                Err(self.error(&number.span, "this must be at least 1"))
            }
            _ => Ok(key.as_ref().map(|number| number.value.0)),
        }
    }

    pub(super) fn duration(
        &self,
        ticks: &Spanned<OneOrTwo<Whole<u32>>>,
    ) -> Result<RangeInclusive<u32>> {
        let OneOrTwo(Whole(least), Whole(most)) = ticks.value;
        if least > most {
            let cause = format!("this is [least, most], but {least} is more than {most}");
            return Err(self.error(&ticks.span, cause));
        }
        Ok(least..=most)
    }

    pub(super) fn position(&self, at: &Spanned<PosValue>) -> Result<Pos> {
        at.resolve(self.source, self.map, self.places)
    }

    /// A cell that can be stood on, at the start or after some event.
    pub(super) fn footing(&self, at: &Spanned<PosValue>) -> Result<Pos> {
        at.footing(self.source, self.map, self.places).or_else(|error| {
            at.footing(self.source, &self.future_map, self.places).map_err(|_| error)
        })
    }

    pub(super) fn region(
        &self,
        area: &OptionalKey<AreaValue>,
        layer: &OptionalKey<Whole<u8>>,
    ) -> Result<Region> {
        let mut region = Region::whole(self.map);
        if let Some(area) = area {
            (region.area, region.layer) = area.resolve(self.source, self.map, self.places)?;
        }
        match layer {
            Some(layer) if layer.value.0 == 0 => {
                Err(self.error(&layer.span, "there is no layer 0: layers count from 1"))
            }
            Some(layer) => Ok(Region { layer: Some(layer.value.0), ..region }),
            None => Ok(region),
        }
    }

    /// A region that random cells are drawn from.
    pub(super) fn ground(
        &mut self,
        table: &Span,
        area: &OptionalKey<AreaValue>,
        layer: &OptionalKey<Whole<u8>>,
    ) -> Result<RegionId> {
        let region = self.region(area, layer)?;
        if !self.plan.regions.contains(&region) && !region.has_footing(&self.future_map) {
            let place = span(area).or(span(layer)).unwrap_or(table);
            return Err(self.error(place, format!("no cell is walkable in {region}")));
        }
        Ok(self.plan.regions.insert_full(region).0 as RegionId)
    }

    /// One cell, given under the key `name`, or else random cells.
    pub(super) fn site(
        &mut self,
        table: &Span,
        (name, cell): (&str, &OptionalKey<PosValue>),
        area: &OptionalKey<AreaValue>,
        layer: &OptionalKey<Whole<u8>>,
    ) -> Result<Site> {
        let Some(cell) = cell else { return self.ground(table, area, layer).map(Site::Random) };
        self.forbid(area, format_args!("give `{name}` or `area`, not both"))?;
        self.forbid(layer, format_args!("with `{name}`, the layer is written as [x, y, layer]"))?;
        self.footing(cell).map(Site::Cell)
    }
}

pub(super) fn span<T>(key: &OptionalKey<T>) -> Option<&Span> {
    key.as_ref().map(|key| &key.span)
}
