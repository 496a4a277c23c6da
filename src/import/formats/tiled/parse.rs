//! Telling Tiled's two formats apart.

use std::rc::Rc;

use super::node::{Node, Tag};
use super::{json, xml};
use crate::input::{InputError, Source};

/// Reads a file of either format, which must hold a `tag`.
pub(super) fn parse(source: Source, tag: Tag) -> Result<Node, InputError> {
    let what = format!("{tag:?}").to_lowercase();
    let root = parse_any(source, &what)?;
    match root.text("type") {
        _ if root.tag == tag => Ok(root),
        "" => Err(InputError::new(foreign(&root.source, &what))),
        kind => {
            let error = format!("{}: its `type` is `{kind}`", foreign(&root.source, &what));
            Err(InputError::new(error))
        }
    }
}

/// Reads a file of either format. `what` it should be is only for messages.
pub(super) fn parse_any(source: Source, what: &str) -> Result<Node, InputError> {
    let source = Rc::new(source);
    let cause = match source.text().trim_start().bytes().next() {
        Some(b'<') => return xml::parse(&source),
        Some(b'{') => return json::parse(&source),
        Some(_) => "it starts with neither `<` nor `{`",
        None => "it is empty",
    };
    Err(InputError::new(format!("{}: {cause}", foreign(&source, what))))
}

fn foreign(source: &Source, what: &str) -> String {
    format!("{} is not a Tiled {what}", source.name())
}
