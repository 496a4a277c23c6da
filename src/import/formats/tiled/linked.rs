//! The tilesets and templates that a map refers to, each file read once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::data::GID_MASK;
use super::node::{Field, Node, Tag};
use super::parse::parse;
use crate::input::{FileReader, InputError, MAX_MAP_BYTES};

pub(super) struct Tileset {
    /// The point of a tile object's picture that its position names.
    pub(super) alignment: String,
    /// The tiles that have a class or properties, by their id within the set.
    tiles: BTreeMap<u32, Node>,
}

impl Tileset {
    fn new(node: &Node) -> Result<Rc<Self>, InputError> {
        let mut tiles = BTreeMap::<u32, Node>::new();
        for tile in node.children(Tag::Tile) {
            // Old JSON files list a tile's class and its properties apart.
            let entry = tiles.entry(tile.required("id")?.whole()?);
            let merged =
                entry.or_insert_with(|| Node::new(Tag::Tile, &tile.source, tile.span.clone()));
            merged.attributes.extend_from_slice(&tile.attributes);
            merged.properties.extend_from_slice(&tile.properties);
        }
        Ok(Rc::new(Self { alignment: node.text("objectalignment").into(), tiles }))
    }
}

/// The tilesets of a map or a template, by their first tile id.
pub(super) struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    /// The set that a tile belongs to, and what it says of the tile.
    pub(super) fn find(&self, gid: u32) -> Option<(&Tileset, Option<&Node>)> {
        let gid = gid & GID_MASK;
        let (first, set) = self.0.range(..=gid).next_back()?;
        Some((set, set.tiles.get(&(gid - first))))
    }
}

pub(super) struct Template {
    pub(super) object: Node,
    pub(super) tilesets: Tilesets,
}

pub(super) struct LinkedFiles<'a> {
    files: &'a FileReader,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<PathBuf, Rc<Template>>,
}

impl<'a> LinkedFiles<'a> {
    pub(super) fn new(files: &'a FileReader) -> Self {
        Self { files, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    fn follow(&self, link: &Field, tag: Tag) -> Result<Node, InputError> {
        refuse_itself(link)?;
        let source = self.files.text(&link.source.resolve(&link.value), MAX_MAP_BYTES);
        let node = source.and_then(|source| parse(source, tag));
        node.map_err(|error| error.at(&link.source, link.span.clone()))
    }

    pub(super) fn tilesets(&mut self, owner: &Node) -> Result<Tilesets, InputError> {
        let mut sets = BTreeMap::new();
        for entry in owner.children(Tag::Tileset) {
            let set = match entry.attribute("source") {
                None => Tileset::new(entry)?,
                // Tiled's own tiles for automapping are inside the program.
                Some(link) if link.value.starts_with(":/") || link.value.starts_with("qrc:") => {
                    Tileset::new(entry)?
                }
                Some(link) => self.external_tileset(link)?,
            };
            sets.insert(entry.required("firstgid")?.whole()?, set);
        }
        Ok(Tilesets(sets))
    }

    /// The tiles and objects of the files read so far.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node> {
        let tiles = self.tilesets.values().flat_map(|set| set.tiles.values());
        tiles.chain(self.templates.values().map(|template| &template.object))
    }

    fn external_tileset(&mut self, link: &Field) -> Result<Rc<Tileset>, InputError> {
        let identity = identity(link);
        if let Some(set) = self.tilesets.get(&identity) {
            return Ok(Rc::clone(set));
        }
        let node = self.follow(link, Tag::Tileset)?;
        refuse_chain(&node, "source", "tileset")?;
        Ok(Rc::clone(self.tilesets.entry(identity).or_insert(Tileset::new(&node)?)))
    }

    pub(super) fn template(&mut self, link: &Field) -> Result<Rc<Template>, InputError> {
        let identity = identity(link);
        if let Some(template) = self.templates.get(&identity) {
            return Ok(Rc::clone(template));
        }
        let node = self.follow(link, Tag::Template)?;
        let object = node.children(Tag::Object).next();
        let object = object.ok_or_else(|| node.error("the template has no object"))?.clone();
        refuse_chain(&object, "template", "template")?;
        let template = Rc::new(Template { object, tilesets: self.tilesets(&node)? });
        Ok(Rc::clone(self.templates.entry(identity).or_insert(template)))
    }
}

/// The path with its links followed.
fn identity(link: &Field) -> PathBuf {
    let path = link.source.resolve(&link.value);
    path.canonicalize().unwrap_or(path)
}

fn refuse_itself(link: &Field) -> Result<(), InputError> {
    if link.source.is_from(&link.source.resolve(&link.value)) {
        return Err(link.error(format!("{} includes itself", link.source.name())));
    }
    Ok(())
}

/// Tiled never writes such a chain, and with none there can be no cycle.
fn refuse_chain(node: &Node, attribute: &str, what: &str) -> Result<(), InputError> {
    let Some(link) = node.attribute(attribute) else { return Ok(()) };
    refuse_itself(link)?;
    Err(link.error(format!("a {what} file cannot include another {what}")))
}
