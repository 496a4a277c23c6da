//! The first difference between two runs, and why one entity sees another or not.

use serde_json::{Value, json};

use super::forms::{Report, lost};
use super::queries::span_json;
use crate::replay::{Comparison, Difference, Explanation, Party, json};

impl Report for Comparison {
    fn text(&self) -> String {
        match self.difference() {
            Some(difference) => difference.to_string(),
            None => format!("no difference; ticks compared: {}", self.frames()),
        }
    }

    fn json(&self) -> Value {
        let mut json = difference_json(self.difference());
        json["equal_ticks"] = self.frames().into();
        json["lost"] = lost(self.losses());
        json
    }
}

/// With every field null if there is no difference.
pub(super) fn difference_json(difference: Option<&Difference>) -> Value {
    let entity = difference.and_then(|it| it.entity.as_ref());
    json!({
        "tick": difference.map(|it| it.tick),
        "entity": entity.map(|&(id, _)| json::id(id)),
        "name": entity.map(|(_, name)| name),
        "field": difference.map(|it| it.field),
        "values": difference.map(|it| &it.values),
        "cause": difference.and_then(|it| it.cause),
    })
}

impl Report for Explanation {
    fn text(&self) -> String {
        let Self { tick, reason, range, .. } = self;
        let [watcher, target] = [&self.watcher, &self.target].map(party_text);
        let verb = if self.sees { "sees" } else { "does not see" };
        let mut text = format!("tick {tick}: {watcher} {verb} {target}: {reason}");
        if let Some(distance) = self.distance() {
            text += &format!("\n  distance  {distance:.2}, with a range of {range}");
        }
        self.line.iter().fold(text, |text, line| text + "\n  line      " + line)
    }

    fn json(&self) -> Value {
        json!({
            "tick": self.tick,
            "watcher": party_json(&self.watcher),
            "target": party_json(&self.target),
            "sees": self.sees,
            "reason": self.reason,
            "policy": self.policy,
            "distance": self.distance(),
            "range": self.range,
            "blocked_at": self.blocked_at.map(json::pos),
            "span": self.hit.map(span_json),
            "line_height": self.hit.map(|hit| hit.height()),
            "cleared_by": self.cleared_by.iter().map(|&(top, _)| json::pos(top)).collect::<Value>(),
        })
    }
}

fn party_text(Party { id, name, position }: &Party) -> String {
    let who = if name.is_empty() { format!("entity {id}") } else { format!("{name} (id {id})") };
    position.map_or(who.clone(), |at| format!("{who} at {at}"))
}

fn party_json(Party { id, name, position }: &Party) -> Value {
    json!({ "id": json::id(*id), "name": name, "pos": position.map(json::pos) })
}
