//! Tiled takes any name for a property, so a misspelling of one of ours would just do nothing.

use std::collections::BTreeMap;

use super::node::{Field, Node};
use crate::input::{Warning, nearest, same_name};

const PREFIX: &str = "sim_";
const OURS: [&str; 6] = ["cell", "layer", "one_way", "portal", "ramp", "to_layer"];
const MAX_WARNINGS: usize = 100;

/// One for each name that is nearly ours, where it is first used.
pub(super) fn warnings<'a>(roots: impl Iterator<Item = &'a Node>) -> Vec<Warning> {
    let mut first_uses = BTreeMap::new();
    roots.for_each(|root| collect(root, &mut first_uses));
    let warning = |(rest, field): (&str, &Field)| {
        let meant = nearest(rest, OURS).filter(|meant| !same_name(meant, rest))?;
        let (file, line) = (field.source.name(), field.source.line_of(field.span.start));
        let message = format!(
            "{file}:{line}: the property `{}` does nothing; did you mean `{PREFIX}{meant}`?",
            field.name
        );
        Some(Warning::new("similar-property", None, message))
    };
    first_uses.into_iter().filter_map(warning).take(MAX_WARNINGS).collect()
}

/// Keys each property that has our prefix by the rest of its name.
fn collect<'a>(node: &'a Node, first_uses: &mut BTreeMap<&'a str, &'a Field>) {
    for field in &node.properties {
        let parts = field.name.split_at_checked(PREFIX.len());
        if let Some((_, rest)) = parts.filter(|(start, _)| start.eq_ignore_ascii_case(PREFIX)) {
            first_uses.entry(rest).or_insert(field);
        }
    }
    node.children.iter().for_each(|child| collect(child, first_uses));
}
