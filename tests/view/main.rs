//! `layersim view` and `layersim render`. What a page does in a browser is tested in `browser`.

mod heights;
mod pages;
mod pictures;
mod support;
mod text;
