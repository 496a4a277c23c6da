//! The replay page: one HTML file with the ticks, the script and the style inside.
//!
//! Each file here packs one section of the page's data, and names the script that reads it. A
//! page holds its own reader, so the format may change freely.

mod build;
mod bytes;
mod cells;
mod entities;
mod frames;
mod html;
mod reasons;
mod tables;
mod terrain;
mod views;

pub(crate) use build::{Page, Request};
