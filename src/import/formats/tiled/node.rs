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
    Group,
    Chunk,
    Object,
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
            "group" => Self::Group,
            "chunk" => Self::Chunk,
            "object" => Self::Object,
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
}

impl Field {
    pub(super) fn error(&self, cause: impl Display) -> InputError {
        self.source.error(self.span.clone(), cause)
    }

    pub(super) fn is_true(&self) -> bool {
        self.value == "1" || same_name(&self.value, "true")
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
/// `encoding` and chunks, and an object's shape is an attribute.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) tag: Tag,
    pub(super) source: Rc<Source>,
    pub(super) span: Span,
    pub(super) attributes: Vec<Field>,
    pub(super) properties: Vec<Field>,
    pub(super) children: Vec<Node>,
    /// Tile data that was written as a list, not as text.
    pub(super) gids: Option<Vec<u32>>,
}

impl Node {
    pub(super) fn new(tag: Tag, source: &Rc<Source>, span: Span) -> Self {
        let (attributes, properties, children) = (Vec::new(), Vec::new(), Vec::new());
        Self { tag, source: Rc::clone(source), span, attributes, properties, children, gids: None }
    }

    pub(super) fn field(&self, name: &str, value: impl Into<String>, span: Span) -> Field {
        Field { name: name.into(), value: value.into(), source: Rc::clone(&self.source), span }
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
        self.properties.iter().find(|field| same_name(&field.name, name))
    }

    pub(super) fn children(&self, tag: Tag) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }
}
