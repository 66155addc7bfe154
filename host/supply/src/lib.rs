//! From a Provider's spec to code that can serve devices: fetch, verify, compile, and set its terms.
//!
//! The operator and the command line differ only in where they find the [`Objects`] that a source names.

mod fault;
mod fetch;
mod terms;

pub use fault::Fault;
pub use fetch::{Fetched, Objects, Origin, bundled, fetch, pull, unpacked};
pub use terms::{enlist, terms_of};
