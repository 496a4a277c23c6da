//! Telling Tiled's two formats apart.

use std::rc::Rc;

use super::node::{Node, Tag};
use super::{json, xml};
use crate::input::{InputError, Source};

/// Reads a file of either format, which must hold a `tag`.
pub(super) fn parse(source: Source, tag: Tag) -> Result<Node, InputError> {
    let source = Rc::new(source);
    let what = format!("{tag:?}").to_lowercase();
    let foreign = || format!("{} is not a Tiled {what}", source.name());
    let root = match source.text().trim_start().bytes().next() {
        Some(b'<') => xml::parse(&source)?,
        Some(b'{') => json::parse(&source)?,
        Some(_) => {
            let cause = format!("{}: it starts with neither `<` nor `{{`", foreign());
            return Err(InputError::new(cause));
        }
        None => return Err(InputError::new(format!("{}: it is empty", foreign()))),
    };
    match root.text("type") {
        _ if root.tag == tag => Ok(root),
        "" => Err(InputError::new(foreign())),
        kind => Err(InputError::new(format!("{}: its `type` is `{kind}`", foreign()))),
    }
}
