//! Lines and routes.

use serde_json::{Value, json};

use super::forms::Report;
use crate::SpanHit;
use crate::commands::{LineAnswer, RouteAnswer, SolvedRows};
use crate::path::Route;
use crate::replay::json::pos;

impl Report for LineAnswer {
    fn text(&self) -> String {
        format!("{}: {}", if self.line.is_clear() { "clear" } else { "blocked" }, self.reason)
    }

    fn json(&self) -> Value {
        json!({
            "clear": self.line.is_clear(),
            "blocked_at": self.line.blocked_at().map(pos),
            "span": self.hit.map(span_json),
            "line_height": self.hit.map(|hit| hit.height()),
            "reason": self.reason,
        })
    }
}

/// The bottom of endless ground is null.
pub(super) fn span_json(hit: SpanHit) -> Value {
    let kind = if hit.is_ground() { "ground" } else { "body" };
    json!({ "kind": kind, "bottom": hit.bottom(), "top": hit.top() })
}

impl Report for RouteAnswer {
    fn text(&self) -> String {
        let [from, to] = self.ends;
        let Some(route) = &self.route else { return format!("no route from {from} to {to}") };
        let lines: Vec<_> = route.cells().map(|at| format!("\n{at}")).collect();
        let (length, steps) = ((route.length() * 1000.0).round() / 1000.0, lines.len() - 1);
        let plural = if steps == 1 { "" } else { "s" };
        format!("length {length} in {steps} step{plural}{}", lines.concat())
    }

    fn json(&self) -> Value {
        let cells: Value = self.route.iter().flat_map(Route::cells).map(pos).collect();
        json!({ "length": self.route.as_ref().map(Route::length), "cells": cells })
    }
}

impl Report for SolvedRows {
    fn text(&self) -> String {
        let mut table = format!("{:<18}{:<18}{:>10}{:>11}", "from", "to", "length", "published");
        for (row, length) in self.rows.iter().zip(&self.lengths) {
            let length = length.map_or("none".into(), |length| format!("{length:.3}"));
            let [from, to] = [row.from, row.to].map(|end| end.to_string());
            table += &format!("\n{from:<18}{to:<18}{length:>10}{:>11.3}", row.published);
        }
        table
    }

    fn json(&self) -> Value {
        json!({ "lengths": self.lengths })
    }
}
