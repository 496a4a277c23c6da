//! Moving AI scenarios.
