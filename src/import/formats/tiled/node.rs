//! One tree for both of Tiled's formats, so that twins cannot be read differently.

use std::fmt::Display;
use std::rc::Rc;

use crate::input::{InputError, Source, Span, same_name};

/// Deeper files are refused, which bounds every recursion over the tree.
pub(super) const MAX_DEPTH: usize = 48;
/// Far beyond any map, and small enough that sums of such numbers stay exact.
const MAX_NUMBER: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Map,
    Tileset,
    Template,
    Tile,
    TileLayer,
    ObjectLayer,
    ImageLayer,
    Group,
    Chunk,
    Object,
    Pattern,
    Other,
}

impl Tag {
    /// By the name of an XML element, or by the `type` of a JSON object.
    pub(super) fn named(name: &str) -> Self {
        match name.trim().to_ascii_lowercase().as_str() {
            "map" => Self::Map,
            "tileset" => Self::Tileset,
            "template" => Self::Template,
            "tile" => Self::Tile,
            "layer" | "tilelayer" => Self::TileLayer,
            "objectgroup" => Self::ObjectLayer,
            "imagelayer" => Self::ImageLayer,
            "group" => Self::Group,
            "chunk" => Self::Chunk,
            "object" => Self::Object,
            "pattern" => Self::Pattern,
            _ => Self::Other,
        }
    }
}

/// An attribute or a custom property.
#[derive(Clone)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) source: Rc<Source>,
    pub(super) span: Span,
    /// What a property says of its type, if anything.
    pub(super) typed: Option<Box<Typed>>,
}

#[derive(Clone, Default)]
pub(super) struct Typed {
    /// Such as `bool`, `int` or `object`.
    pub(super) kind: String,
    /// The name of a class or an enum of the project.
    pub(super) custom: String,
    /// The members of a class that differ from its defaults.
    pub(super) members: Vec<Field>,
}

impl Field {
    pub(super) fn with_type(self, kind: &str, custom: &str, members: Vec<Field>) -> Self {
        let says_anything = !(kind.is_empty() && custom.is_empty() && members.is_empty());
        let typed = || Box::new(Typed { kind: kind.into(), custom: custom.into(), members });
        Self { typed: says_anything.then(typed), ..self }
    }

    pub(super) fn kind(&self) -> &str {
        self.typed.as_ref().map_or("", |typed| &typed.kind)
    }

    pub(super) fn custom_type(&self) -> Option<&str> {
        self.typed.as_ref().map(|typed| &*typed.custom).filter(|name| !name.is_empty())
    }

    /// Whether it is an enum's number, for which no project had a name.
    pub(super) fn is_nameless_enum(&self) -> bool {
        self.kind() == "int" && self.custom_type().is_some()
    }

    pub(super) fn is_false(&self) -> bool {
        let is_absent = self.value.is_empty() && ["bool", "int", "float"].contains(&self.kind());
        let says_no = ["false", "0", "no", "none"].iter().any(|no| same_name(&self.value, no));
        (is_absent || says_no) && !self.is_nameless_enum()
    }

    pub(super) fn error(&self, cause: impl Display) -> InputError {
        self.source.error(self.span.clone(), cause)
    }

    pub(super) fn is_true(&self) -> bool {
        ["1", "true", "yes"].iter().any(|yes| same_name(&self.value, yes))
    }

    pub(super) fn number(&self) -> Result<f64, InputError> {
        parse_number(&self.value)
            .ok_or_else(|| self.unfit(format_args!("a number within the limit of {MAX_NUMBER:e}")))
    }

    pub(super) fn whole<T: TryFrom<i64>>(&self) -> Result<T, InputError> {
        let number = Some(self.number()?).filter(|number| number.fract() == 0.0);
        number
            .and_then(|number| T::try_from(number as i64).ok())
            .ok_or_else(|| self.unfit("a whole number within its limits"))
    }

    fn unfit(&self, expected: impl Display) -> InputError {
        self.error(format!("`{}` is `{}`, which is not {expected}", self.name, self.value))
    }
}

pub(super) fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= MAX_NUMBER)
}

/// A part of a Tiled file, in the shape of the JSON format: a layer holds its own `data`,
/// `encoding` and chunks, and an object's shape is an attribute. So are `tileoffsetx`,
/// `gridwidth`, `imagewidth` and their like.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) tag: Tag,
    pub(super) source: Rc<Source>,
    pub(super) span: Span,
    pub(super) attributes: Vec<Field>,
    pub(super) properties: Vec<Field>,
    /// The defaults of the classes of its properties, and of a layer's own class.
    pub(super) defaults: Vec<Rc<Node>>,
    pub(super) children: Vec<Node>,
    /// Tile data that was written as a list, not as text.
    pub(super) gids: Option<Vec<u32>>,
}

impl Node {
    pub(super) fn new(tag: Tag, source: &Rc<Source>, span: Span) -> Self {
        let (attributes, properties, defaults, children, gids) = Default::default();
        let source = Rc::clone(source);
        Self { tag, source, span, attributes, properties, defaults, children, gids }
    }

    pub(super) fn field(&self, name: &str, value: impl Into<String>, span: Span) -> Field {
        let source = Rc::clone(&self.source);
        Field { name: name.into(), value: value.into(), source, span, typed: None }
    }

    pub(super) fn error(&self, cause: impl Display) -> InputError {
        self.source.error(self.span.clone(), cause)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&Field> {
        self.attributes.iter().find(|field| field.name == name)
    }

    pub(super) fn required(&self, name: &str) -> Result<&Field, InputError> {
        self.attribute(name).ok_or_else(|| self.error(format!("`{name}` is missing")))
    }

    pub(super) fn text(&self, name: &str) -> &str {
        self.attribute(name).map_or("", |field| &field.value)
    }

    pub(super) fn number(&self, name: &str) -> Result<f64, InputError> {
        self.attribute(name).map_or(Ok(0.0), Field::number)
    }

    /// Tiled has called it `type`, then `class`, then `type` again, except on layers.
    pub(super) fn class(&self) -> &str {
        match (self.text("class"), self.tag) {
            ("", Tag::Object | Tag::Tile) => self.text("type"),
            (class, _) => class,
        }
    }

    pub(super) fn property(&self, name: &str) -> Option<&Field> {
        self.all_properties().find(|field| same_name(&field.name, name))
    }

    /// Its own first.
    pub(super) fn all_properties(&self) -> impl Iterator<Item = &Field> {
        self.properties.iter().chain(self.defaults.iter().flat_map(|class| &class.properties))
    }

    pub(super) fn children(&self, tag: Tag) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }
}

/// The class of a thing, given it and those that it inherits from.
pub(super) fn class_of<'a>(lineage: &[&'a Node]) -> &'a str {
    lineage.iter().map(|node| node.class()).find(|class| !class.is_empty()).unwrap_or_default()
}

/// The nearest property of that name, given a thing and those that it inherits from.
pub(super) fn property_of<'a>(lineage: &[&'a Node], name: &str) -> Option<&'a Field> {
    lineage.iter().find_map(|node| node.property(name))
}
