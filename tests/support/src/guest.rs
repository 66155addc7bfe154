//! Components that tests build from source.

use std::env;
use std::sync::LazyLock;

use linecard_toolchain::{Options, Toolchain, target_dir_around};

use crate::repo_root;

/// The family writer in `tests/guests`, which misbehaves as its intent says.
pub fn misfit() -> &'static [u8] {
    static MISFIT: LazyLock<Vec<u8>> = LazyLock::new(|| component("tests/guests"));
    &MISFIT
}

/// The provider in `tests/guests/courier`. `style` is `http` or `gnmi`, a slash, and `basic` or `token`.
pub fn courier(style: &str) -> Vec<u8> {
    static COURIER: LazyLock<Vec<u8>> = LazyLock::new(|| component("tests/guests/courier"));
    patched(&COURIER, "courier/http/basic", &format!("courier/{style}"))
}

/// Builds the crate in a folder of the repository, beside the bundled providers.
#[track_caller]
pub fn component(folder: &str) -> Vec<u8> {
    let toolchain = Toolchain::find().unwrap_or_else(|missing| panic!("{missing}"));
    let target_dir = target_dir_around(&env::current_exe().expect("the test knows its own path"));
    let options = Options { target_dir: target_dir.as_deref(), locked: true };
    toolchain.build(&repo_root().join(folder), options).unwrap_or_else(|error| panic!("{error}"))
}

/// A copy of `component` with some text replaced by text of the same length, which keeps it valid.
#[track_caller]
pub fn patched(component: &[u8], from: &str, to: &str) -> Vec<u8> {
    assert_eq!(from.len(), to.len(), "{from:?} and {to:?} differ in length");
    let mut copy = component.to_vec();
    for (start, _) in component.windows(from.len()).enumerate().filter(|(_, window)| *window == from.as_bytes()) {
        copy[start..][..to.len()].copy_from_slice(to.as_bytes());
    }
    assert!(from == to || copy != component, "the component does not hold {from:?}");
    copy
}
