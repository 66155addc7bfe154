//! Building small crates with whichever toolchain is found.

#![cfg(test)]

use std::fs;

use linecard_toolchain::{BuildError, Options, Toolchain, wrap};

fn build(source: &str) -> Result<Vec<u8>, BuildError> {
    let folder = tempfile::tempdir().unwrap();
    let manifest = "[package]\nname = 'a-guest'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n";
    fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.path().join("lib.rs"), source).unwrap();
    let options = Options { target_dir: Some(&folder.path().join("out")), locked: false };
    Toolchain::find().unwrap().build(folder.path(), options)
}

#[test]
fn a_library_becomes_a_component_even_without_a_crate_type() {
    assert!(build("").unwrap().starts_with(b"\0asm\x0d\0\x01\0"));
}

#[test]
fn code_that_does_not_compile_is_an_error() {
    assert!(matches!(build("fn"), Err(BuildError::Compile(_))));
}

#[test]
fn a_folder_without_a_crate_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let error = Toolchain::find().unwrap().build(folder.path(), Options::default()).unwrap_err();
    assert!(error.to_string().starts_with(folder.path().join("Cargo.toml").to_str().unwrap()), "{error}");
}

#[test]
fn only_a_module_can_be_wrapped() {
    assert!(matches!(wrap(b"text"), Err(BuildError::Wrap(_))));
}
