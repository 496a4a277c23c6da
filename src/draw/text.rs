//! Ticks as text, a character a cell.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::cell_kind::CellKind;
use super::film::{DrawnTick, Figure, Film, Role};
use super::legend::{self, Entry};
use super::palette::{self, Colour};
use super::passage::PassageKind;
use crate::input::printable;
use crate::map::Pos;

const FLOOR_IN_VIEW: char = ':';
const WATCHER: char = '@';
/// Panels share a row of the text, and entries a line of the legend, up to this many columns.
const WIDTH: usize = 100;
const GAP: &str = "   ";

/// Writes every tick. A bare one has no heading, captions or legend.
pub(crate) fn text(
    film: &Film,
    is_bare: bool,
    in_colour: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let writer = Writer { film, letters: letters(film), is_bare, in_colour };
    for (index, drawn) in film.ticks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        if !is_bare {
            writeln!(out, "{}\n", printable(film.heading(drawn)))?;
        }
        writer.panels(drawn, out)?;
    }
    if !is_bare {
        writer.legend(out)?;
    }
    out.flush()
}

/// A letter for each name: one of its own if that is free. Past 26 names, letters are shared.
fn letters(film: &Film) -> Vec<char> {
    let mut letters: Vec<char> = Vec::new();
    for name in film.names.texts() {
        let own = name.chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase());
        let taken = &letters[letters.len() / 26 * 26..];
        letters.push(own.chain('a'..='z').find(|it| !taken.contains(it)).unwrap_or('z'));
    }
    letters
}

fn passage_character(kind: PassageKind) -> Option<char> {
    match kind {
        PassageKind::Barrier => None,
        PassageKind::Ramp => Some('/'),
        PassageKind::Lift | PassageKind::Portal => Some('%'),
    }
}

type Glyph = (char, Option<Colour>);

struct Writer<'a> {
    film: &'a Film,
    letters: Vec<char>,
    is_bare: bool,
    in_colour: bool,
}

impl Writer<'_> {
    fn panels(&self, drawn: &DrawnTick, out: &mut impl Write) -> io::Result<()> {
        let Self { film, is_bare, .. } = *self;
        let (area, marks) = (drawn.area, self.marks(drawn));
        let has_captions = film.panels.len() > 1 && !is_bare;
        let width = usize::from(area.width).max(if has_captions { "Layer 255".len() } else { 0 });
        let across = ((WIDTH + GAP.len()) / (width + GAP.len())).max(1);
        let padding = " ".repeat(width - usize::from(area.width)) + GAP;
        for (index, panels) in film.panels.chunks(across).enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            if has_captions {
                let caption = |it: &Vec<u8>| format!("{:width$}", format!("Layer {}", it[0]));
                writeln!(
                    out,
                    "{}",
                    Vec::from_iter(panels.iter().map(caption)).join(GAP).trim_end()
                )?;
            }
            for y in area.rows() {
                let mut line = String::new();
                for layers in panels {
                    let glyph = |x| glyph(drawn, &marks, Pos::new(x, y, 1), layers);
                    line += &self.paint(area.columns().map(glyph));
                    line += &padding;
                }
                writeln!(out, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }

    /// What takes the place of a cell's own character, and whether that is an entity.
    fn marks(&self, drawn: &DrawnTick) -> BTreeMap<Pos, (Glyph, Option<Role>)> {
        let mut marks = BTreeMap::new();
        for at in drawn.view() {
            let kind = CellKind::of(drawn.map.cell(at));
            let character = if kind == CellKind::Floor { FLOOR_IN_VIEW } else { kind.character() };
            marks.insert(at, ((character, Some(palette::LIGHT)), None));
        }
        for passage in drawn.passages() {
            let glyph = passage_character(passage.kind).map(|it| (it, Some(palette::PASSAGE)));
            marks.extend(glyph.map(|glyph| (passage.from, (glyph, None))));
        }
        for &Figure { at, name, role } in &drawn.figures {
            let letter = self.letters[name as usize];
            let character = match role {
                Role::Watcher => WATCHER,
                Role::Seen => letter.to_ascii_uppercase(),
                Role::Missed | Role::Other => letter,
            };
            marks.insert(at, ((character, Some(palette::group(name))), Some(role)));
        }
        marks
    }

    fn legend(&self, out: &mut impl Write) -> io::Result<()> {
        let mut items: Vec<(Glyph, String)> = Vec::new();
        for entry in legend::entries(self.film) {
            let cell = |kind| (cell_glyph(kind), CellKind::name(kind).into());
            let meaning = printable(entry.meaning(self.film));
            let item = match entry {
                Entry::Name(name) => {
                    ((self.letters[name as usize], Some(palette::group(name))), meaning)
                }
                Entry::Role(Role::Watcher) => ((WATCHER, None), meaning),
                Entry::Role(Role::Seen) => (('A', None), "(a capital) seen".into()),
                Entry::View => ((FLOOR_IN_VIEW, Some(palette::LIGHT)), "floor in view".into()),
                Entry::Cell(kind) => cell(kind),
                Entry::Floor(_) | Entry::Height(_) => cell(CellKind::Floor),
                Entry::Passage(kind) => {
                    let Some(character) = passage_character(kind) else { continue };
                    let meaning = if kind == PassageKind::Ramp { "ramp" } else { "portal" };
                    ((character, Some(palette::PASSAGE)), meaning.into())
                }
                _ => continue,
            };
            items.extend(Some(item).filter(|item| !items.contains(item)));
        }
        let mut used = WIDTH;
        for (glyph, meaning) in items {
            let length = GAP.len() + 2 + meaning.chars().count();
            let start = if used + length > WIDTH { "\n" } else { GAP };
            used = length + if start == GAP { used } else { 0 };
            write!(out, "{start}{} {meaning}", self.paint([glyph].into_iter()))?;
        }
        writeln!(out)
    }

    fn paint(&self, glyphs: impl Iterator<Item = Glyph>) -> String {
        let (mut text, mut ink) = (String::new(), None);
        for (character, colour) in glyphs {
            if self.in_colour && colour != ink {
                text += &escape(colour);
                ink = colour;
            }
            text.push(character);
        }
        if ink.is_some() { text + &escape(None) } else { text }
    }
}

/// An entity shows on whichever layer it is. Otherwise the highest cell does.
fn glyph(
    drawn: &DrawnTick,
    marks: &BTreeMap<Pos, (Glyph, Option<Role>)>,
    column: Pos,
    layers: &[u8],
) -> Glyph {
    let mark = |layer: u8| marks.get(&column.on_layer(layer));
    let entity = layers.iter().filter_map(|&it| mark(it)).max_by_key(|(_, role)| *role);
    let top = drawn.top(column, layers).unwrap_or(layers[0]);
    match entity.filter(|(_, role)| role.is_some()).or(mark(top)) {
        Some(&(glyph, _)) => glyph,
        None => cell_glyph(drawn.kind(column.on_layer(top))),
    }
}

/// Floors and walls keep the terminal's own colour, which suits its background.
fn cell_glyph(kind: CellKind) -> Glyph {
    let is_plain = matches!(kind, CellKind::Void | CellKind::Floor | CellKind::Wall);
    (kind.character(), (!is_plain).then(|| kind.colour(1)))
}

/// Chooses the nearest of the 216 colours that nearly every terminal has.
fn escape(colour: Option<Colour>) -> String {
    let Some(colour) = colour else { return "\x1b[39m".into() };
    let level = |channel: u8| (u32::from(channel) * 5 + 127) / 255;
    let [red, green, blue] = colour.channels().map(level);
    format!("\x1b[38;5;{}m", 16 + 36 * red + 6 * green + blue)
}
