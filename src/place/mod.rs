//! The place module.
