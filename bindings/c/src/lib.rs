//! The C interface. `generate/` makes the header from these files, with their comments.
//!
//! # Safety
//!
//! Every function has one contract, which the header states: a pointer is null, or leads to as many
//! live values as the call says. Pointers are followed only in `pointers`, so an unsafe call
//! anywhere else just hands that contract on.

#![allow(non_camel_case_types, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]

// Each imports only from those before it. The header has their functions in the same order.
mod pointers;

mod status;

mod values;

mod handles;

mod map;

mod world;

mod results;

mod send;

mod record;
