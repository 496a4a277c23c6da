//! The settings for one LDtk file: its layer entry's, over those of `[map.ldtk]`.

use crate::import::context::Context;
use crate::import::legend::entry_cell;
use crate::import::tables::LdtkTable;
use crate::input::{InputError, Source, Spanned, same_name};
use crate::map::Cell;

pub(super) struct Options<'a> {
    /// The file that has the settings.
    pub source: &'a Source,
    pub world: Option<&'a Spanned<String>>,
    pub levels: Option<&'a Spanned<Vec<Spanned<String>>>>,
    pub grid: Option<i64>,
    pub empty: Cell,
    pub has_empty: bool,
    /// The first of a name counts.
    cells: Vec<(&'a Spanned<String>, Cell)>,
    dismissed: Vec<&'a Spanned<String>>,
}

impl<'a> Options<'a> {
    pub(super) fn new(context: &Context<'a>) -> Result<Self, InputError> {
        let &Context { source, table, layer, channels, .. } = context;
        let own = layer.and_then(|layer| layer.ldtk.as_deref());
        let tables: Vec<&LdtkTable> = own.into_iter().chain(&table.ldtk).collect();
        let tables = || tables.iter().copied();
        let cell = |entry| entry_cell(source, entry, channels);
        let grid = tables().find_map(|table| table.grid.as_ref());
        if let Some(zero) = grid.filter(|grid| grid.0 == 0) {
            return Err(source.error(zero.span.clone(), "a cell has at least 1 pixel"));
        }
        let empty = tables().find_map(|table| table.empty.as_ref()).map(cell).transpose()?;
        let cells = tables().flat_map(|table| &table.cells);
        Ok(Self {
            source,
            world: tables().find_map(|table| table.world.as_ref()),
            levels: tables().find_map(|table| table.levels.as_ref()),
            grid: grid.map(|grid| grid.0.into()),
            empty: empty.unwrap_or(Cell::FLOOR),
            has_empty: empty.is_some(),
            cells: cells
                .map(|(name, it)| Ok((name, cell(it)?)))
                .collect::<Result<_, InputError>>()?,
            dismissed: tables().flat_map(|table| &table.dismiss).collect(),
        })
    }

    pub(super) fn cell(&self, name: &str) -> Option<Cell> {
        self.cells.iter().find(|(key, _)| same_name(key, name)).map(|&(_, cell)| cell)
    }

    pub(super) fn has_names(&self) -> bool {
        !self.cells.is_empty() || !self.dismissed.is_empty()
    }

    pub(super) fn dismisses(&self, name: &str) -> bool {
        self.dismissed.iter().any(|key| same_name(key, name))
    }

    /// Refuses a name in the settings that the project does not have.
    pub(super) fn check_names(&self, known: impl Fn() -> Vec<String>) -> Result<(), InputError> {
        let written: Vec<_> = self.cells.iter().map(|it| &it.0).chain(&self.dismissed).collect();
        let known = if written.is_empty() { Vec::new() } else { known() };
        match written.into_iter().find(|name| !known.iter().any(|it| same_name(it, name))) {
            Some(name) => Err(self.unknown("layer, value, entity or tag", name, &known)),
            None => Ok(()),
        }
    }

    pub(super) fn unknown(
        &self,
        what: &str,
        name: &Spanned<String>,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> InputError {
        let cause = format!("the LDtk project has no {what} named `{}`", name.value);
        self.source.error(name.span.clone(), cause).suggesting(name, known)
    }
}
