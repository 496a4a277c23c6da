//! TMJ, TSJ and TJ files, the same under the extension `.json`, worlds and projects.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::node::{Field, MAX_DEPTH, Node, Tag};
use crate::input::{InputError, Source};

/// The keys whose lists and objects matter. Others are skipped unread.
const NESTED: [&str; 22] = [
    "layers",
    "tilesets",
    "tileset",
    "tiles",
    "tileproperties",
    "chunks",
    "objects",
    "object",
    "properties",
    "polygon",
    "polyline",
    "data",
    "objectgroup",
    "tileoffset",
    "grid",
    "text",
    "value",
    "propertyTypes",
    "members",
    "values",
    "maps",
    "patterns",
];

pub(super) fn parse(source: &Rc<Source>) -> Result<Node, InputError> {
    let mut reader = serde_json::Deserializer::from_str(source.text());
    let seed = Seed { source, key: "", depth: 0, is_member: false };
    let value = seed.deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    let value = value.map_err(|error| {
        // The column counts bytes.
        let at = source.offset_of(error.line(), 1) + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = if error.is_eof() { "the file is cut short" } else { cause };
        let cause = cause.replace("expected f64", "expected a tile id");
        let prefix = if error.is_data() { "" } else { "this is not sound JSON: " };
        source.error(at..at + 1, format!("{prefix}{cause}"))
    })?;
    let mut root = value.into_nodes().pop().unwrap_or_else(|| Node::new(Tag::Other, source, 0..0));
    // Old files have no `type`.
    root.tag = match root.text("type") {
        "" if root.attribute("orientation").is_some() => Tag::Map,
        "" if root.children(Tag::Object).next().is_some() => Tag::Template,
        "" if root.children(Tag::TileLayer).next().is_some() => Tag::Map,
        "" => Tag::Tileset,
        written => Tag::named(written),
    };
    Ok(root)
}

enum Value {
    Nothing,
    Scalar(String),
    Gids(Vec<u32>),
    Scalars(Vec<String>),
    Object(Box<Node>),
    List(Vec<Node>),
}

impl Value {
    fn into_nodes(self) -> Vec<Node> {
        match self {
            Self::Object(node) => vec![*node],
            Self::List(nodes) => nodes,
            _ => Vec::new(),
        }
    }
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Clone, Copy)]
struct Seed<'a> {
    source: &'a Rc<Source>,
    /// The key that the value stands under.
    key: &'a str,
    depth: usize,
    /// Whether it is in the value of a property, where every key names a member of a class.
    is_member: bool,
}

impl Seed<'_> {
    fn is_skipped(self) -> bool {
        // Before version 1.2, tiles were keyed by their ids.
        let is_id = self.key.bytes().all(|byte| byte.is_ascii_digit());
        !is_id && !self.is_member && !NESTED.contains(&self.key)
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nothing)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Scalar(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Scalar(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        if self.is_skipped() || self.is_member {
            return IgnoredAny.visit_seq(items).map(|_| Value::Nothing);
        }
        if self.key == "values" {
            return Vec::deserialize(SeqAccessDeserializer::new(items)).map(Value::Scalars);
        }
        if self.key == "data" {
            let mut gids = Vec::new();
            while let Some(Gid(gid)) = items.next_element()? {
                gids.push(gid);
            }
            return Ok(Value::Gids(gids));
        }
        let mut nodes = Vec::new();
        while let Some(item) = items.next_element_seed(self)? {
            let Value::Object(node) = item else {
                return Err(de::Error::custom(format!("`{}` must hold only objects", self.key)));
            };
            nodes.push(*node);
        }
        Ok(Value::List(nodes))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        if self.is_skipped() {
            return IgnoredAny.visit_map(entries).map(|_| Value::Nothing);
        }
        if self.depth > MAX_DEPTH {
            let cause = format!("the nesting passes the limit of {MAX_DEPTH} levels");
            return Err(de::Error::custom(cause));
        }
        let mut node = Node::new(Tag::Other, self.source, 0..0);
        while let Some(Key(key)) = entries.next_key()? {
            // A key borrowed from the text is the only trace of a position that serde leaves.
            let span = match &key {
                Cow::Borrowed(key) => {
                    let start = key.as_ptr().addr() - self.source.text().as_ptr().addr();
                    start..start + key.len()
                }
                Cow::Owned(_) => node.span.clone(),
            };
            if node.span.is_empty() || key == "name" {
                node.span = span.clone();
            }
            let is_member = self.is_member || key == "value";
            let seed = Seed { key: &key, depth: self.depth + 1, is_member, ..self };
            match entries.next_value_seed(seed)? {
                Value::Nothing => {}
                Value::Scalar(value) => node.attributes.push(node.field(&key, value, span)),
                Value::Gids(gids) => node.gids = Some(gids),
                Value::Scalars(values) => {
                    for value in values {
                        node.attributes.push(node.field(&key, value, span.clone()));
                    }
                }
                Value::Object(class) if is_member => {
                    let field = node.field(&key, "", span);
                    node.attributes.push(field.with_type("class", "", class.attributes));
                }
                nested => adopt(&mut node, &key, nested),
            }
        }
        Ok(Value::Object(Box::new(node)))
    }
}

/// Gives `parent` what stood under its `key`.
fn adopt(parent: &mut Node, key: &str, value: Value) {
    match (key, value) {
        ("properties", Value::Object(old_style)) => parent.properties = old_style.attributes,
        ("properties" | "members", list) => {
            parent.properties.extend(list.into_nodes().iter().map(property));
        }
        ("tileoffset" | "grid", Value::Object(part)) => {
            let prefixed = |field: Field| Field { name: format!("{key}{}", field.name), ..field };
            parent.attributes.extend(part.attributes.into_iter().map(prefixed));
        }
        ("text", _) => parent.attributes.push(parent.field(key, "true", parent.span.clone())),
        ("tiles", Value::Object(by_id)) => parent.children.extend(by_id.children),
        ("tileproperties", Value::Object(by_id)) => {
            for mut tile in by_id.children {
                tile.properties = tile.attributes.clone();
                tile.attributes.retain(|field| field.name == "id" || field.name == "type");
                parent.children.push(tile);
            }
        }
        ("polygon" | "polyline", points) => {
            let point = |point: &Node| format!("{},{} ", point.text("x"), point.text("y"));
            let points: String = points.into_nodes().iter().map(point).collect();
            parent.attributes.push(parent.field(key, points, parent.span.clone()));
        }
        (_, value) => {
            for mut child in value.into_nodes() {
                child.tag = match key {
                    "layers" if child.text("type").is_empty() => Tag::TileLayer,
                    "layers" => Tag::named(child.text("type")),
                    "maps" => Tag::Map,
                    id if id.parse::<u32>().is_ok() => {
                        child.attributes.insert(0, child.field("id", id, child.span.clone()));
                        Tag::Tile
                    }
                    plural => Tag::named(plural.trim_end_matches('s')),
                };
                parent.children.push(child);
            }
        }
    }
}

fn property(entry: &Node) -> Field {
    let typed = entry.attribute("value").and_then(|value| value.typed.as_ref());
    let members = typed.map(|typed| typed.members.clone()).unwrap_or_default();
    // Maps and projects spell it differently.
    let custom = entry.attribute("propertytype").or(entry.attribute("propertyType"));
    let field = entry.field(entry.text("name"), entry.text("value"), entry.span.clone());
    field.with_type(entry.text("type"), custom.map_or("", |custom| &custom.value), members)
}

struct Gid(u32);

impl<'de> Deserialize<'de> for Gid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if f64::from(number as u32) == number {
            Ok(Self(number as u32))
        } else {
            Err(de::Error::custom(format!("`{number}` is not a tile id")))
        }
    }
}
