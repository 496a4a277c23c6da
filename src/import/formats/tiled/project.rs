//! The classes and enums of a Tiled project. A map holds only what differs from their defaults.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::node::{Field, Node, Tag};
use super::parse::parse_any;
use crate::input::{FileReader, InputError, MAX_SCENARIO_BYTES};

/// Classes hold classes, so a small file can ask for any number of members.
const MAX_MEMBERS: usize = 1 << 18;
/// What came before projects had classes.
const OBJECT_TYPES: &str = "objecttypes.xml";

#[derive(Default)]
pub(super) struct Project {
    /// Classes and enums as they are written.
    types: BTreeMap<String, Node>,
    /// For each class, the default of each member at any depth.
    defaults: BTreeMap<String, Rc<Node>>,
}

/// The project in `folder` or the nearest above it, short of leaving a Git repository.
pub(super) fn nearest_project(folder: &Path) -> Option<PathBuf> {
    let mut folder = folder.to_owned();
    for _ in folder.canonicalize().ok()?.ancestors() {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let projects =
            paths.filter(|path| path.extension().is_some_and(|it| it == "tiled-project"));
        let found = projects.min().unwrap_or_else(|| folder.join(OBJECT_TYPES));
        if found.is_file() {
            return Some(found.components().filter(|part| part.as_os_str() != ".").collect());
        }
        if folder.join(".git").exists() {
            break;
        }
        folder.push("..");
    }
    None
}

impl Project {
    pub(super) fn read(path: &Path, files: &FileReader) -> Result<Self, InputError> {
        let read = |path: &Path| parse_any(files.text(path, MAX_SCENARIO_BYTES)?, "project");
        let root = read(path)?;
        let older = root.source.resolve(root.text("objectTypesFile"));
        let is_read = older.is_file() && older.extension().is_some_and(|it| it == "xml");
        let older = if is_read { read(&older)?.children } else { Vec::new() };
        let mut project = Self::default();
        for mut definition in older.into_iter().chain(root.children) {
            // The members of an object type are elements of its own.
            for member in std::mem::take(&mut definition.children) {
                let [name, default, kind] = ["name", "default", "type"].map(|it| member.text(it));
                let field = member.field(name, default, member.span.clone());
                definition.properties.push(field.with_type(kind, "", Vec::new()));
            }
            project.types.insert(definition.text("name").into(), definition);
        }
        let mut members = 0;
        for (name, class) in project.types.iter().filter(|(_, it)| !it.properties.is_empty()) {
            let mut defaults = Node::new(Tag::Other, &class.source, class.span.clone());
            let (mut open, mut seen) = (vec![name.as_str()], BTreeSet::new());
            while let Some(name) = open.pop() {
                if let Some(class) = project.types.get(name).filter(|_| seen.insert(name)) {
                    project.flatten(&class.properties, None, &mut defaults.properties, &mut open);
                }
            }
            members += defaults.properties.len();
            if members > MAX_MEMBERS {
                let cause = format!("the classes pass the limit of {MAX_MEMBERS} members");
                return Err(class.error(cause));
            }
            project.defaults.insert(name.clone(), Rc::new(defaults));
        }
        Ok(project)
    }

    pub(super) fn defaults(&self, class: &str) -> Option<&Node> {
        self.defaults.get(class).map(|defaults| &**defaults)
    }

    /// Gives enums their names, and makes the members of classes properties in their own right.
    /// The class of a tile or an object is left for later, as it may be inherited or replaced.
    pub(super) fn apply(&self, node: &mut Node) -> Result<(), InputError> {
        let (mut flat, mut classes) = (Vec::new(), Vec::new());
        self.flatten(&node.properties, None, &mut flat, &mut classes);
        let is_ours = |field: &&Field| field.name.to_ascii_lowercase().starts_with("sim_");
        if let Some(field) = flat.iter().filter(is_ours).find(|field| field.is_nameless_enum()) {
            let (name, value, custom) = (&field.name, &field.value, field.custom_type());
            let cause = format!(
                "`{name}` is number {value} of the enum `{}`, for which no project has a name",
                custom.unwrap_or_default()
            );
            let help = "put the `.tiled-project` above the map, or name it as `project` in \
                        `[map.tiled]`";
            return Err(field.error(cause).with_help(help));
        }
        if matches!(node.tag, Tag::TileLayer | Tag::ObjectLayer | Tag::Group) {
            classes.push(node.class());
        }
        let defaults = classes.iter().filter_map(|&class| self.defaults.get(class)).cloned();
        (node.defaults, node.properties) = (defaults.collect(), flat);
        node.children.iter_mut().try_for_each(|child| self.apply(child))
    }

    /// Adds `fields` and then their members to `flat`, and the classes among them to `classes`.
    /// In JSON, only the class that is their `owner` knows the types of members.
    fn flatten<'a>(
        &'a self,
        fields: &'a [Field],
        owner: Option<&'a Node>,
        flat: &mut Vec<Field>,
        classes: &mut Vec<&'a str>,
    ) {
        let mut nested = Vec::new();
        for field in fields {
            let declared = owner.and_then(|class| class.property(&field.name));
            let typed = declared.filter(|_| field.custom_type().is_none()).unwrap_or(field);
            let custom = typed.custom_type().unwrap_or_default();
            let definition = self.types.get(custom);
            let plain = Field { typed: None, ..field.clone() };
            let numbered = definition.filter(|_| typed.kind() == "int");
            flat.push(match numbered.and_then(|definition| enum_names(definition, field)) {
                Some(value) => Field { value, ..plain },
                None => plain.with_type(typed.kind(), custom, Vec::new()),
            });
            if typed.kind() == "class" {
                classes.push(custom);
                nested.extend(field.typed.as_ref().map(|typed| (&typed.members, definition)));
            }
        }
        for (members, class) in nested {
            self.flatten(members, class, flat, classes);
        }
    }
}

/// What the number in `field` stands for. Flags are joined by commas.
fn enum_names(definition: &Node, field: &Field) -> Option<String> {
    let number: usize = field.whole().ok()?;
    let values = definition.attributes.iter().filter(|field| field.name == "values");
    let mut names = values.map(|field| field.value.as_str());
    if !definition.attribute("valuesAsFlags").is_some_and(Field::is_true) {
        return names.nth(number).map(String::from);
    }
    let set = names.zip(0..usize::BITS).filter(|(_, bit)| number >> bit & 1 == 1);
    let set: Vec<&str> = set.map(|(name, _)| name).collect();
    Some(if set.is_empty() { "none".into() } else { set.join(",") })
}
