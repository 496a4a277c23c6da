//! The mistakes that layered maps invite.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::inspection::{Finding, counted, listed};
use super::parts::{Part, Parts};
use crate::import::{LoadedMap, special_cells};
use crate::map::{Map, Pos};

/// How many repeats keep their positions.
const MAX_KEPT: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mistake {
    OneWayLink,
    StairsUpAlone,
    StairsDownAlone,
    Trap,
    NoReturn,
    Unreachable,
}

impl Mistake {
    /// Its kind, what is counted, what is wrong with that, and what to do.
    fn words(self) -> [&'static str; 4] {
        match self {
            Self::OneWayLink => [
                "one-way-link",
                "link",
                "with no step back",
                "if that is meant, add `one_way = true` to the entry in `links`",
            ],
            Self::StairsUpAlone => [
                "lone-stairs",
                "cell",
                "of stairs up without a partner",
                "`<` needs `>` directly above",
            ],
            Self::StairsDownAlone => [
                "lone-stairs",
                "cell",
                "of stairs down without a partner",
                "`>` needs `<` directly below",
            ],
            Self::Trap => [
                "no-way-back",
                "place",
                "that can be entered, with no way back",
                "whoever goes there is cut off from the largest part of the map",
            ],
            Self::NoReturn => [
                "no-way-back",
                "place",
                "that can be left, with no way back",
                "nothing leads there from the largest part of the map",
            ],
            Self::Unreachable => [
                "unreachable",
                "area",
                "that nothing reaches",
                "no ramp, stairs or portal leads there, and no gap in a wall",
            ],
        }
    }
}

/// What to say of one instance besides its position. Instances are listed in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Nothing,
    Cells(Reverse<u32>),
    LeadsTo(Pos),
}

#[derive(Default)]
struct Repeats {
    count: u64,
    kept: Vec<(Detail, Pos)>,
}

/// Instances, grouped by their mistake and perhaps their layer.
struct Mistakes {
    groups: BTreeMap<(Mistake, Option<u8>), Repeats>,
    /// Not for a mesh, whose many layers nobody drew.
    by_layer: bool,
}

impl Mistakes {
    fn add(&mut self, mistake: Mistake, at: Pos, detail: Detail) {
        let repeats = self.groups.entry((mistake, self.by_layer.then_some(at.layer))).or_default();
        repeats.count += 1;
        repeats.kept.push((detail, at));
        if repeats.kept.len() == 4 * MAX_KEPT {
            repeats.trim();
        }
    }
}

impl Repeats {
    fn trim(&mut self) {
        self.kept.sort_unstable();
        self.kept.truncate(MAX_KEPT);
    }

    fn finding(mut self, mistake: Mistake, layer: Option<u8>) -> Finding {
        self.trim();
        let describe = |&(detail, at): &(Detail, Pos)| match detail {
            Detail::Nothing => at.to_string(),
            Detail::Cells(Reverse(cells)) => format!("{at} ({})", counted(cells.into(), "cell")),
            Detail::LeadsTo(to) => format!("{at} to {to}"),
        };
        let list = listed(self.kept.iter().map(describe), self.count);
        let [kind, thing, fault, advice] = mistake.words();
        let whole = layer.map_or("the map".into(), |layer| format!("layer {layer}"));
        let message = format!("{whole} has {} {fault}: {list}", counted(self.count, thing));
        let positions = self.kept.into_iter().map(|(_, at)| at).collect();
        Finding::new(kind, message, positions).times(self.count).with_help(advice)
    }
}

/// `starts` are cells that a scenario puts entities on, which therefore count as reached.
pub(super) fn find(loaded: &LoadedMap, parts: &Parts<'_>, starts: &[Pos]) -> Vec<Finding> {
    let mut found = Mistakes { groups: BTreeMap::new(), by_layer: loaded.map.world.is_none() };
    for &(from, to) in parts.one_way_steps.iter().filter(|step| !loaded.one_way.contains(step)) {
        found.add(Mistake::OneWayLink, from, Detail::LeadsTo(to));
    }
    lone_stairs(&loaded.map, &mut found);
    let Some(largest) = parts.largest() else {
        return vec![Finding::new("nothing-walkable", "no cell is walkable".into(), Vec::new())];
    };
    cut_off_parts(parts, largest, starts, &mut found);
    found
        .groups
        .into_iter()
        .map(|((mistake, layer), repeats)| repeats.finding(mistake, layer))
        .collect()
}

/// A cell of each of `parts` that can be reached once the map has become `opened`.
pub(super) fn reached_later(parts: &Parts<'_>, opened: &Parts<'_>, starts: &[Pos]) -> Vec<Pos> {
    let starts = starts.iter().copied().chain(parts.largest().map(|part| parts.first_cell(part)));
    let reached = opened.forwards.reach(starts.filter_map(|at| opened.of(at)));
    let cells = parts.iter().map(|(part, _)| parts.first_cell(part));
    cells.filter(|&at| opened.of(at).is_some_and(|part| reached.contains(&part))).collect()
}

fn lone_stairs(map: &Map, found: &mut Mistakes) {
    for at in special_cells(map) {
        let [below, above] =
            [at.layer - 1, at.layer.wrapping_add(1)].map(|l| map.cell(at.on_layer(l)));
        let mistake = match map.cell(at) {
            cell if cell.leads_up() && !above.leads_down() => Mistake::StairsUpAlone,
            cell if cell.leads_down() && !below.leads_up() => Mistake::StairsDownAlone,
            _ => continue,
        };
        // Stairs are also drawn to mark where a portal or a ramp leaves the layer.
        if crate::import::exits(map, at).all(|to| to.layer == at.layer) {
            found.add(mistake, at, Detail::Nothing);
        }
    }
}

fn cut_off_parts(parts: &Parts<'_>, largest: Part, starts: &[Pos], found: &mut Mistakes) {
    let reached =
        parts.forwards.reach(starts.iter().filter_map(|&at| parts.of(at)).chain([largest]));
    let returning = parts.backwards.reach([largest]);
    let mut entrances = BTreeMap::new();
    for &(from, to) in &parts.one_way_steps {
        if let (Some(outer), Some(inner)) = (parts.of(from), parts.of(to))
            && outer != inner
            && reached.contains(&outer)
        {
            entrances.entry(inner).or_insert(to);
        }
    }
    for (part, cells) in parts.iter().filter(|&(part, _)| part != largest) {
        let (mistake, at) = match entrances.get(&part) {
            _ if returning.contains(&part) => (Mistake::NoReturn, parts.first_cell(part)),
            Some(&entrance) => (Mistake::Trap, entrance),
            None if reached.contains(&part) => continue,
            None => (Mistake::Unreachable, parts.first_cell(part)),
        };
        found.add(mistake, at, Detail::Cells(Reverse(cells)));
    }
}
