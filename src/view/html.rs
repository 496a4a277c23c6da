//! Puts the markup, the style, the script and the data into one file.
//!
//! Whatever came from the user's files is in the data, in base64, and so cannot become markup.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::bytes::Section;

const MARKUP: &str = include_str!("page/index.html");
const GUARD: &str = include_str!("page/guard.js");
const STYLE: &str = include_str!("page/style.css");

/// Each comes after those that it imports. They end up in one scope, so that building the crate
/// needs no bundler; no two may have a top-level name in common.
const MODULES: [&str; 28] = [
    include_str!("page/bytes.js"),
    include_str!("page/dom.js"),
    include_str!("page/tiles.js"),
    include_str!("page/profiles.js"),
    include_str!("page/replay.js"),
    include_str!("page/cursor.js"),
    include_str!("page/plan.js"),
    include_str!("page/terrain.js"),
    include_str!("page/sightline.js"),
    include_str!("page/reasons.js"),
    include_str!("page/views.js"),
    include_str!("page/heat.js"),
    include_str!("page/layout.js"),
    include_str!("page/player.js"),
    include_str!("page/symbols.js"),
    include_str!("page/ground.js"),
    include_str!("page/figures.js"),
    include_str!("page/hover.js"),
    include_str!("page/stage.js"),
    include_str!("page/sideview.js"),
    include_str!("page/timeline.js"),
    include_str!("page/inspector.js"),
    include_str!("page/overview.js"),
    include_str!("page/question.js"),
    include_str!("page/link.js"),
    include_str!("page/keys.js"),
    include_str!("page/controls.js"),
    include_str!("page/main.js"),
];

pub(super) fn html(sections: &[(&str, &Section)]) -> String {
    let mut data = String::new();
    for (name, section) in sections {
        data += &format!("<script type=\"application/octet-stream\" id=\"data-{name}\">");
        BASE64_STANDARD.encode_string(section.packed(), &mut data);
        data += "</script>\n";
    }
    MARKUP
        .replacen("<!-- guard -->", &format!("<script>\n{GUARD}</script>"), 1)
        .replacen("<!-- style -->", &format!("<style>\n{STYLE}</style>"), 1)
        .replacen("<!-- script -->", &format!("<script type=\"module\">\n{}</script>", script()), 1)
        .replacen("<!-- data -->", &data, 1)
}

/// The modules without their imports and exports.
fn script() -> String {
    let (mut script, mut is_import) = (String::new(), false);
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        is_import |= line.starts_with("import ");
        if !is_import {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
        is_import &= !line.ends_with(';');
    }
    script
}
