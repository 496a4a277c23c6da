//! TMX, TSX and TX files.

use std::rc::Rc;

use roxmltree::{Document, ParsingOptions};

use super::node::{Field, MAX_DEPTH, Node, Tag};
use crate::input::{InputError, Source};

/// Enough for a map of 2048x2048 with an element a tile.
const MAX_NODES: u32 = 10_000_000;

type Element<'a> = roxmltree::Node<'a, 'a>;

pub(super) fn parse(source: &Rc<Source>) -> Result<Node, InputError> {
    let text = source.text();
    // Old versions of Tiled write a DOCTYPE, but none declares entities.
    if let Some(at) = text.find("<!ENTITY") {
        let cause = "XML entities are refused, because they can expand without limit";
        return Err(source.error(at..at + "<!ENTITY".len(), cause));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
        let (at, cause) = match error {
            NodesLimitReached => (0, format!("it passes the limit of {MAX_NODES} nodes")),
            UnclosedRootNode | UnexpectedEndOfStream => {
                (text.trim_end().len(), "the file is cut short".into())
            }
            _ => {
                let roxmltree::TextPos { row, col } = error.pos();
                (source.offset_of(row as usize, col as usize), error.to_string())
            }
        };
        source.error(at..at + 1, format!("this is not sound XML: {cause}"))
    })?;
    convert(document.root_element(), source, 0)
}

fn convert(element: Element<'_>, source: &Rc<Source>, depth: usize) -> Result<Node, InputError> {
    let name = element.tag_name().name();
    let start = element.range().start;
    let mut node = Node::new(Tag::named(name), source, start..start + 1 + name.len());
    check_depth(&node, depth)?;
    add_attributes(&mut node, element);
    if node.tag == Tag::Chunk {
        return add_data(&mut node, element).map(|()| node);
    }
    for child in element.children().filter(Element::is_element) {
        match child.tag_name().name() {
            "properties" => node.properties.extend(properties(&node, child, depth)?),
            part @ ("tileoffset" | "grid" | "image") => {
                for attribute in child.attributes() {
                    let name = format!("{part}{}", attribute.name());
                    node.attributes.push(node.field(&name, attribute.value(), attribute.range()));
                }
            }
            "data" => {
                add_attributes(&mut node, child);
                add_data(&mut node, child)?;
                for chunk in child.children().filter(|child| child.has_tag_name("chunk")) {
                    node.children.push(convert(chunk, source, depth + 1)?);
                }
            }
            shape @ ("ellipse" | "capsule" | "point" | "polygon" | "polyline" | "text") => {
                let value = child.attribute("points").unwrap_or("true");
                node.attributes.push(node.field(shape, value, child.range()));
            }
            _ => node.children.push(convert(child, source, depth + 1)?),
        }
    }
    Ok(node)
}

fn check_depth(node: &Node, depth: usize) -> Result<(), InputError> {
    if depth > MAX_DEPTH {
        return Err(node.error(format!("the nesting passes the limit of {MAX_DEPTH} levels")));
    }
    Ok(())
}

fn properties(owner: &Node, list: Element<'_>, depth: usize) -> Result<Vec<Field>, InputError> {
    check_depth(owner, depth)?;
    let convert = |property: Element<'_>| {
        let [name, kind, custom] =
            ["name", "type", "propertytype"].map(|key| property.attribute(key).unwrap_or_default());
        let text = property.text().filter(|text| !text.trim().is_empty());
        let value = property.attribute("value").or(text).unwrap_or_default();
        let members = property.children().find(|child| child.has_tag_name("properties"));
        let members = members.map_or(Ok(Vec::new()), |list| properties(owner, list, depth + 1))?;
        Ok(owner.field(name, value, property.range()).with_type(kind, custom, members))
    };
    list.children().filter(|child| child.has_tag_name("property")).map(convert).collect()
}

fn add_attributes(node: &mut Node, element: Element<'_>) {
    for attribute in element.attributes() {
        node.attributes.push(node.field(attribute.name(), attribute.value(), attribute.range()));
    }
}

fn add_data(node: &mut Node, data: Element<'_>) -> Result<(), InputError> {
    for tile in data.children().filter(|child| child.has_tag_name("tile")) {
        let written = tile.attribute("gid").unwrap_or("0");
        let gid = written.parse().or_else(|_| node.field("gid", written, tile.range()).whole())?;
        node.gids.get_or_insert_default().push(gid);
    }
    let texts = || data.children().filter(Element::is_text);
    let text: String = texts().filter_map(|text| text.text()).collect();
    if let Some(first) = texts().next().filter(|_| !text.trim().is_empty()) {
        node.attributes.push(node.field("data", text, first.range()));
    }
    Ok(())
}
