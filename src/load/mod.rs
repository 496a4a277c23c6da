//! The load module.
