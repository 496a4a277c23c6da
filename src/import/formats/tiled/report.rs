//! Saying which conventions gave a map's walls, and what was left out.

use super::canvas::Extent;
use super::levels::TiledLayer;
use super::meaning::Cause;
use super::node::Tag;
use super::options::{COLLISION, Rule, Subject};
use super::reader::{DrawnWith, MapReader};
use super::suspects::{Finding, Suspect, quoted};
use crate::input::{InputError, Warning, quoted_list};

const UNUSED: &str = "unused-collision";
/// The suspects of one map that get a warning each. One more names the rest.
const MAX_WARNINGS: usize = 6;

pub(super) fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn dismissal(name: &str) -> String {
    format!("`dismiss = [{}]`", quoted(name))
}

impl Rule<'_> {
    pub(super) fn describe(&self) -> String {
        let kind = match self.subject {
            Subject::Property if self.name.eq_ignore_ascii_case(COLLISION) => "class",
            Subject::Property if self.is_written => "property or class",
            Subject::Property => "property",
            Subject::Object => "object name",
            Subject::Tile => "tile or tileset",
            Subject::Shape => "collision shape",
        };
        format!("the {kind} `{}`", self.name)
    }
}

impl MapReader<'_> {
    fn warn(&mut self, kind: &'static str, message: String) {
        let file = self.map.source.name();
        self.drawing.warnings.push(Warning::new(kind, None, format!("{file}: {message}")));
    }

    pub(super) fn note_causes(&mut self) {
        let wall = self.options.wall().noun();
        for ((cause, drawn_with), &count) in &self.counts {
            let what = match *cause {
                Cause::WallLayer(ref name) => format!("{wall} from the layer `{name}`"),
                Cause::Rule(rule) => {
                    let rule = &self.options.rules[rule];
                    format!("{} from {}", rule.cell.noun(), rule.describe())
                }
                Cause::OwnProperty => "cells from the property `sim_cell`".into(),
                Cause::Shapes => format!("{wall} from collision shapes"),
                Cause::OneSide => {
                    "one-way steps from `enter_from`, or `ge_collide_up` and its like".into()
                }
            };
            let thing = if *drawn_with == DrawnWith::Tiles { "tile" } else { "object" };
            self.drawing.notes.push(format!("{what} ({})", counted(count, thing)));
        }
    }

    /// A tileset with no file is refused, unless the map has walls that do not depend on it.
    pub(super) fn judge_missing_tilesets(
        &mut self,
        has_wall_layer: bool,
    ) -> Result<(), InputError> {
        let has_cause = |wanted: &dyn Fn(&Cause, DrawnWith) -> bool| {
            self.counts.keys().any(|(cause, drawn_with)| wanted(cause, *drawn_with))
        };
        let mut rules = self.options.rules.iter().enumerate();
        let misses_property = rules.any(|(index, rule)| {
            let is_used = has_cause(&|cause, _| *cause == Cause::Rule(index));
            rule.is_written && rule.subject == Subject::Property && !is_used
        });
        let has_walls = has_wall_layer
            || self.options.walls.is_some()
            || has_cause(&|cause, drawn_with| match *cause {
                Cause::Rule(rule) if self.options.rules[rule].subject == Subject::Tile => true,
                _ => drawn_with == DrawnWith::Objects,
            });
        let needed = self.missed.values().find_map(|set| set.missing.as_ref());
        if let Some(error) = needed.filter(|_| !has_walls || misses_property) {
            return Err(error.clone().with_help(
                "its tiles may be what marks the walls; if a layer does, name that as `walls` in \
                 `[map.tiled]`",
            ));
        }
        let sets = self.tilesets.0.values().chain(self.missed.values());
        let mut missing: Vec<_> = sets.filter(|set| set.missing.is_some()).collect();
        missing.sort_by_key(|set| &set.name);
        missing.dedup_by_key(|set| &set.name);
        if let Some(first) = missing.first().and_then(|set| set.missing.as_ref()) {
            let names: Vec<_> = missing.iter().map(|set| &set.name).collect();
            let message = format!(
                "read without the properties and collision shapes of the tiles of {}: {}",
                quoted_list(&names),
                first.message()
            );
            self.warn("missing-tileset", message);
        }
        Ok(())
    }

    pub(super) fn warn_of_suspects(&mut self, layers: &[TiledLayer<'_>], extent: &Extent) {
        let findings = std::mem::take(&mut self.suspects).findings(&self.drawing.layers, extent);
        let by_convention = layers.iter().filter(|layer| layer.is_walls).map(TiledLayer::name);
        let mut wall_layers: Vec<&str> = match self.options.walls {
            Some(written) => written.iter().map(|name| name.as_str()).collect(),
            None => by_convention.collect(),
        };
        wall_layers.dedup();
        // An empty collision layer is no sign that the walls were found.
        let has_no_walls = self.counts.is_empty() && self.options.walls.is_none();
        for (index, finding) in findings.iter().take(MAX_WARNINGS).enumerate() {
            let Finding { suspect, cells, open } = finding;
            let message = format!(
                "{} looks like collision data, but is not used: it touches {}, {open} of them \
                 walkable; in `[map.tiled]`, {} uses it and {} dismisses it",
                suspect.describe(),
                counted(*cells, "cell"),
                suspect.setting(&wall_layers),
                dismissal(suspect.name())
            );
            if has_no_walls && index == 0 {
                self.warn("no-walls", format!("no walls were found: {message}"));
            } else {
                self.warn(UNUSED, message);
            }
        }
        if let Some(rest) = findings.get(MAX_WARNINGS..).filter(|rest| !rest.is_empty()) {
            let listed =
                rest.iter().take(2 * MAX_WARNINGS).map(|Finding { suspect, cells, .. }| {
                    format!("{} ({})", suspect.describe(), counted(*cells, "cell"))
                });
            let (count, listed) = (rest.len(), listed.collect::<Vec<_>>().join(", "));
            let advice = "each gets its advice once those above are used or dismissed";
            self.warn(UNUSED, format!("{count} more look like collision data; {advice}: {listed}"));
        }
        let says_so = self.options.empty.is_some_and(|cell| !cell.has_footing());
        if has_no_walls && findings.is_empty() && wall_layers.is_empty() && !says_so {
            let drawn = layers.iter().filter(|layer| layer.node.tag != Tag::ImageLayer);
            let names: Vec<_> = drawn.map(TiledLayer::name).collect();
            let message = format!(
                "no walls were found; in `[map.tiled]`, name their layers with `walls = [\"...\"]` \
                 or their tiles with `tiles.\"TILESET:ID\" = \"wall\"`, or say `walls = []` if \
                 there are none; the layers are {}",
                quoted_list(&names)
            );
            self.warn("no-walls", message);
        }
    }

    /// For a layer that draws nothing: an image, or one that is in no level and has `contents`.
    pub(super) fn warn_of_unread(&mut self, layer: &TiledLayer<'_>, contents: Option<String>) {
        let suspect = Suspect::of_layer(layer, self.options);
        let name = match &suspect {
            Some(Suspect::Layer(name)) => name,
            _ if layer.is_walls && !self.options.dismisses(layer.name()) => layer.name(),
            _ => return,
        };
        let (cause, advice) = match contents {
            Some(contents) => (format!("its {contents} are in no level"), "adding it to `levels`"),
            None => ("it is an image".into(), "a PNG of a pixel a cell in `[[map.layers]]`"),
        };
        let message = format!(
            "the layer `{}` looks like collision data, but {cause}; {advice} uses it, and {} in \
             `[map.tiled]` dismisses it",
            layer.name(),
            dismissal(name)
        );
        self.warn(UNUSED, message);
    }

    /// For a layer of walls with `kinds` of `things` in it, each with its number of cells.
    pub(super) fn warn_of_mixed_walls(
        &mut self,
        layer: &TiledLayer<'_>,
        things: &str,
        kinds: impl Iterator<Item = (String, u64)>,
        setting: &str,
        dismissed_by: &str,
    ) {
        let kinds =
            kinds.take(10).map(|(name, cells)| format!("`{name}` ({})", counted(cells, "cell")));
        let message = format!(
            "all of the layer `{}` makes walls, but its {things} may mean different things: {}; \
             in `[map.tiled]`, a setting such as {setting} changes one, and {} keeps the walls",
            layer.name(),
            kinds.collect::<Vec<_>>().join(", "),
            dismissal(dismissed_by)
        );
        self.warn("mixed-walls", message);
    }
}
