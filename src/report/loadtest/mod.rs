//! A load test's result in each of its forms. The terminal and the page show the same sections.

mod answer;
mod capacity;
mod chart;
mod charts;
mod csv;
mod heat_map;
mod html;
mod sections;
mod sweep;
mod text;

pub(crate) use self::answer::failures;
pub(crate) use self::csv::{metrics_csv, series_csv};
pub(crate) use self::html::page;
pub(crate) use self::sweep::sweep_csv;
