//! What the commands have to say whose main result is a file.

use std::path::PathBuf;

use crate::record::{Loss, Recovery};
use crate::view::Page;

pub(crate) struct Recovered {
    pub output: PathBuf,
    pub recovery: Recovery,
}

#[derive(serde::Serialize)]
pub(crate) struct WrittenMap {
    pub output: String,
    pub bytes: usize,
    pub width: u16,
    pub height: u16,
}

pub(crate) struct WrittenPage {
    pub output: PathBuf,
    pub page: Page,
    pub losses: Vec<Loss>,
}

#[derive(serde::Serialize)]
pub(crate) struct WrittenPicture {
    pub output: String,
    pub width: i32,
    pub height: i32,
    pub frames: usize,
}

#[derive(serde::Serialize)]
pub(crate) struct TextPicture {
    pub text: String,
    pub frames: usize,
}
