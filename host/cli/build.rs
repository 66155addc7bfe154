//! Lists the files that `linecard provider new` writes out, so that a provider builds with nothing but the binary.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each is a path in the new folder, and the file or folder in the repository that goes there.
const RUST: &[(&str, &str)] = &[
    ("Cargo.toml", "plugins/examples/writer/Cargo.standalone.toml"),
    ("Cargo.lock", "plugins/Cargo.lock"),
    ("src", "plugins/examples/writer/src"),
    ("examples", "plugins/examples/writer/examples"),
    ("linecard-sdk/Cargo.toml", "plugins/sdk/Cargo.toml"),
    ("linecard-sdk/src", "plugins/sdk/src"),
    ("linecard-sdk/wit", "wit/1.0.0"),
];
const PYTHON: &[(&str, &str)] = &[
    ("app.py", "plugins/examples/netconfd/app.py"),
    ("example-lights.yang", "plugins/examples/netconfd/example-lights.yang"),
    ("examples", "plugins/examples/netconfd/examples"),
    ("wit/world.wit", "plugins/examples/netconfd/wit/world.wit"),
    ("wit/deps/linecard", "wit/1.0.0"),
];

fn main() -> io::Result<()> {
    let root = Path::new("../..").canonicalize()?;
    let mut code = String::new();
    for (name, parts) in [("RUST", RUST), ("PYTHON", PYTHON)] {
        code += &format!("const {name}: Files = &[");
        for (to, from) in parts {
            println!("cargo::rerun-if-changed={}", root.join(from).display());
            code += &entries(Path::new(to), &root.join(from))?;
        }
        code += "];";
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out_dir.join("templates.rs"), code)
}

fn entries(to: &Path, from: &Path) -> io::Result<String> {
    if !from.is_dir() {
        return Ok(format!("({to:?}, include_str!({from:?})),"));
    }
    let mut names = from.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.sort();
    names.iter().map(|name| entries(&to.join(name), &from.join(name))).collect()
}
