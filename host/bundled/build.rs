//! Builds each bundled provider as a component, and writes the list that `lib.rs` includes.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use linecard_toolchain::{Options, Toolchain, target_dir_around};

/// Folders under `plugins/`.
const PROVIDERS: &[&str] = &["eos", "iosxe", "nxos", "sonic"];

/// Names a folder with a `NAME.wasm` for each provider, to embed in place of building them.
const PREBUILT: &str = "LINECARD_PREBUILT_PROVIDERS";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    if let Err(error) = bundle() {
        eprintln!("error: {error}");
        std::process::exit(1);
    }
}

fn bundle() -> Result<()> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    let components = match env::var_os(PREBUILT).filter(|folder| !folder.is_empty()) {
        Some(folder) => read_prebuilt(Path::new(&folder))?,
        None => build(&out_dir)?,
    };
    let mut list = String::new();
    for (name, component) in PROVIDERS.iter().zip(components) {
        fs::write(out_dir.join(format!("{name}.wasm")), component)?;
        list += &format!("Bundled {{ name: {name:?}, bytes: include_bytes!(\"{name}.wasm\") }},");
    }
    Ok(fs::write(out_dir.join("bundled.rs"), format!("&[{list}]"))?)
}

fn read_prebuilt(folder: &Path) -> Result<Vec<Vec<u8>>> {
    if folder.is_relative() {
        return Err(format!("{PREBUILT} must be an absolute path, not {}", folder.display()).into());
    }
    let read = |name| {
        let file = folder.join(format!("{name}.wasm"));
        watch(&file);
        fs::read(&file).map_err(|error| format!("{PREBUILT}: {}: {error}", file.display()).into())
    };
    PROVIDERS.iter().map(read).collect()
}

/// Gives no components, and a warning, when nothing here can build them.
fn build(out_dir: &Path) -> Result<Vec<Vec<u8>>> {
    println!("cargo::rerun-if-env-changed=LINECARD_CACHE");
    let toolchain = match Toolchain::find() {
        Ok(toolchain) => toolchain,
        Err(missing) => {
            println!("cargo::warning=building without bundled providers: {missing}");
            // Cargo runs this script again for as long as a watched path is missing.
            missing.expected.iter().for_each(|path| watch(path));
            return Ok(Vec::new());
        }
    };
    let plugins = Path::new("../../plugins");
    // Not all of `plugins/`, which may hold a target folder.
    for source in ["Cargo.toml", "Cargo.lock", "sdk", "../wit"].iter().chain(PROVIDERS) {
        watch(&plugins.join(source));
    }
    let target_dir = target_dir_around(out_dir).unwrap_or_else(|| out_dir.join("wasm"));
    let options = Options { target_dir: Some(&target_dir), locked: true };
    PROVIDERS.iter().map(|name| Ok(toolchain.build(&plugins.join(name), options)?)).collect()
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
