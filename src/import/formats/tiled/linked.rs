//! The tilesets and templates that a map refers to, each file read once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::node::{Field, Node, Tag};
use super::parse::parse;
use super::project::Project;
use super::tileset::{Tileset, Tilesets};
use crate::input::{FileReader, InputError, MAX_MAP_BYTES};

pub(super) struct Template {
    pub(super) object: Node,
    pub(super) tilesets: Tilesets,
}

pub(super) struct LinkedFiles<'a> {
    files: &'a FileReader,
    project: &'a Project,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<PathBuf, Rc<Template>>,
}

impl<'a> LinkedFiles<'a> {
    pub(super) fn new(files: &'a FileReader, project: &'a Project) -> Self {
        Self { files, project, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// Reads the file that `link` names.
    pub(super) fn follow(&self, link: &Field, tag: Tag) -> Result<Node, InputError> {
        refuse_itself(link)?;
        let source = self.files.text(&link.source.resolve(&link.value), MAX_MAP_BYTES);
        let node = source.and_then(|source| parse(source, tag));
        let mut node = node.map_err(|error| error.at(&link.source, link.span.clone()))?;
        self.project.apply(&mut node).map(|()| node)
    }

    pub(super) fn tilesets(&mut self, owner: &Node) -> Result<Tilesets, InputError> {
        let mut sets = BTreeMap::new();
        for entry in owner.children(Tag::Tileset) {
            let set = match entry.attribute("source") {
                None => Rc::new(Tileset::new(entry.clone(), "")?),
                // Tiled's own tiles for automapping are inside the program.
                Some(link) if link.value.starts_with(":/") || link.value.starts_with("qrc:") => {
                    Rc::new(Tileset::new(entry.clone(), "")?)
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
        let stem = identity.file_stem().unwrap_or_default().to_string_lossy();
        let set = match self.follow(link, Tag::Tileset) {
            // Whether the map can do without it is known only when its layers have been read.
            Err(error) if !identity.exists() => {
                let empty = Node::new(Tag::Tileset, &link.source, link.span.clone());
                Tileset { missing: Some(error), ..Tileset::new(empty, &stem)? }
            }
            node => Tileset::new(node?, &stem)?,
        };
        refuse_chain(&set.node, "source", "tileset")?;
        Ok(Rc::clone(self.tilesets.entry(identity).or_insert(Rc::new(set))))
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
