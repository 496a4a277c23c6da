//! What is said of a file that a command has written.

use serde_json::{Value, json};

use super::forms::{Report, lost};
use crate::commands::{Recovered, TextPicture, WrittenMap, WrittenPage, WrittenPicture};
use crate::view::Page;

impl Report for Recovered {
    fn text(&self) -> String {
        let ((first, last), saved) = (self.recovery.ticks().into_inner(), self.recovery.frames());
        format!("{}: ticks {first} to {last}, {saved} in all", self.output.display())
    }

    fn json(&self) -> Value {
        let ((first, last), saved) = (self.recovery.ticks().into_inner(), self.recovery.frames());
        let lost = lost(self.recovery.losses());
        json!({ "from": first, "to": last, "saved_ticks": saved, "lost": lost })
    }
}

impl Report for WrittenMap {
    fn text(&self) -> String {
        let Self { output, bytes, width, height } = self;
        format!("{output}: {width}x{height} cells in {bytes} bytes")
    }

    fn json(&self) -> Value {
        json!(self)
    }
}

impl Report for WrittenPage {
    fn text(&self) -> String {
        let Page { html, ticks: [from, to], entities, failures, .. } = &self.page;
        let (name, size) = (self.output.display(), html.len() as f64 / 1e6);
        let failed = (*failures > 0).then(|| format!(", failed expectations {failures}"));
        let failed = failed.unwrap_or_default();
        format!("{name}: {size:.1} MB, ticks {from} to {to}, entities {entities}{failed}")
    }

    fn json(&self) -> Value {
        let Page { html, ticks: [from, to], entities, failures, unshaded, .. } = &self.page;
        json!({
            "output": self.output.to_string_lossy(),
            "bytes": html.len(),
            "from": from,
            "to": to,
            "entities": entities,
            "failures": failures,
            "all_shaded": unshaded.is_none(),
            "lost": lost(&self.losses),
        })
    }
}

impl Report for WrittenPicture {
    fn text(&self) -> String {
        let Self { output, width, height, frames } = self;
        let frames = if *frames > 1 { format!(", {frames} frames") } else { String::new() };
        format!("{output}: {width}x{height} pixels{frames}")
    }

    fn json(&self) -> Value {
        json!(self)
    }
}

impl Report for TextPicture {
    fn text(&self) -> String {
        self.text.trim_end().into()
    }

    fn json(&self) -> Value {
        json!(self)
    }
}
