//! The scenario module.
