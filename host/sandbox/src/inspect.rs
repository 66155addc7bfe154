//! What can be told about a component without running it.

use wasmparser::{BinaryReader, Parser};
use wasmtime::component::Component;
use wasmtime::component::types::ComponentItem;

use crate::text::printable;
use crate::{Exports, LoadError, Transport};

/// The largest component that is accepted from any source. One that embeds Python is under 40 MiB.
pub const MAX_COMPONENT_BYTES: usize = 64 << 20;

pub(crate) const SUPPORTED_VERSIONS: &str = ">=1.0.0, <1.1.0";
const SUPPORTED_SERIES: &str = "1.0.";

const PACKAGE: &str = "linecard:provider/";
const MAGIC: &[u8] = b"\0asm";
const PREAMBLE_BYTES: usize = 8;
const WASI_PACKAGES: [&str; 6] = ["cli", "clocks", "filesystem", "io", "random", "sockets"];

/// Refuses what is plainly no component, before any time goes into compiling it.
pub(crate) fn check_binary(bytes: &[u8]) -> Result<(), LoadError> {
    let length = bytes.len();
    if length > MAX_COMPONENT_BYTES {
        return Err(LoadError::Oversized { length, limit: MAX_COMPONENT_BYTES });
    }
    if !bytes.starts_with(MAGIC) {
        return Err(LoadError::NotWasm);
    }
    if Parser::is_core_wasm(bytes) {
        return Err(LoadError::CoreModule);
    }
    skip_sections(bytes).map_err(|_| LoadError::Truncated { length })
}

fn skip_sections(bytes: &[u8]) -> wasmparser::Result<()> {
    let mut reader = BinaryReader::new(bytes, 0);
    reader.read_bytes(PREAMBLE_BYTES)?;
    while !reader.eof() {
        reader.read_u8()?;
        reader.read_reader()?;
    }
    Ok(())
}

/// The names of a component's imports, and of its exports.
pub(crate) fn names(component: &Component) -> (Vec<String>, Vec<String>) {
    let (ty, engine) = (component.component_type(), component.engine());
    // A world's `use` of a type shows up as an import that nothing has to provide.
    let needed = ty.imports(engine).filter(|(_, import)| !matches!(import.ty, ComponentItem::Type(_)));
    (needed.map(|(name, _)| name.into()).collect(), ty.exports(engine).map(|(name, _)| name.into()).collect())
}

/// Checked by name first, so that users do not meet a raw linker error.
pub(crate) fn check_names(imports: &[String], exports: &[String]) -> Result<Exports, LoadError> {
    let mut versions = exports.iter().chain(imports).filter_map(|name| ours(name)).map(|(_, version)| version);
    if let Some(version) = versions.find(|version| !is_release_of(SUPPORTED_SERIES, version)) {
        return Err(LoadError::WitVersion { found: printable(version) });
    }
    let has = |wanted: &str| exports.iter().filter_map(|name| ours(name)).any(|(interface, _)| interface == wanted);
    if let Some(missing) = ["describe", "config"].into_iter().find(|required| !has(required)) {
        return Err(LoadError::MissingExport(missing));
    }
    if let Some(unknown) = imports.iter().find(|name| !is_provided(name)) {
        return Err(LoadError::UnknownImport(printable(unknown)));
    }
    Ok(Exports {
        probe: has("probe"),
        transaction: has("transaction"),
        save: has("save"),
        watch: has("watch"),
        lower: has("lower"),
        state: has("state"),
        query: has("query"),
        bootstrap: has("bootstrap"),
    })
}

/// The interface and version in a name from our own package.
fn ours(name: &str) -> Option<(&str, &str)> {
    let name = name.strip_prefix(PACKAGE)?;
    Some(name.split_once('@').unwrap_or((name, "(no version)")))
}

fn is_release_of(series: &str, version: &str) -> bool {
    version.strip_prefix(series).is_some_and(|patch| patch.parse::<u32>().is_ok())
}

fn is_provided(name: &str) -> bool {
    if let Some((interface, _)) = ours(name) {
        return ["types", "log"].into_iter().chain(Transport::ALL.map(Transport::name)).any(|ours| ours == interface);
    }
    let wasi = name.strip_prefix("wasi:").and_then(|name| Some((name.split_once('/')?.0, name.split_once('@')?.1)));
    wasi.is_some_and(|(package, version)| WASI_PACKAGES.contains(&package) && is_release_of("0.2.", version))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_import(import: &str) -> Result<Exports, LoadError> {
        let exports = ["linecard:provider/describe@1.0.0", "linecard:provider/config@1.0.3"];
        check_names(&[import.into()], &exports.map(String::from))
    }

    #[test]
    fn only_releases_of_the_supported_series_pass() {
        assert_eq!(check_import("linecard:provider/log@1.0.0"), Ok(Exports::default()));
        for found in ["0.9.0", "1.1.0", "2.0.0", "1.0.0-rc.1"] {
            let import = format!("linecard:provider/log@{found}");
            assert_eq!(check_import(&import), Err(LoadError::WitVersion { found: found.into() }));
        }
    }

    #[test]
    fn wasi_is_provided_without_http_and_only_in_0_2() {
        assert!(check_import("wasi:cli/exit@0.2.6").is_ok());
        for import in ["wasi:http/types@0.2.0", "wasi:cli/exit@0.3.0", "linecard:provider/shell@1.0.0", "now"] {
            assert_eq!(check_import(import), Err(LoadError::UnknownImport(import.into())));
        }
    }
}

#[cfg(test)]
mod properties;
