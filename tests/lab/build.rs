//! Gathers every file under `crds/` into one, which the lab embeds.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const CRDS: &str = "../../crds";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={CRDS}");
    let mut documents = String::new();
    for file in yaml_files(Path::new(CRDS))? {
        documents.extend(["---\n", &fs::read_to_string(file)?, "\n"]);
    }
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(Path::new(&out).join("crds.yaml"), documents)
}

fn yaml_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        let is_crd = path.extension().is_some_and(|ending| ending == "yaml") && !path.ends_with("kustomization.yaml");
        return Ok(is_crd.then(|| path.to_owned()).into_iter().collect());
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        files.extend(yaml_files(&entry?.path())?);
    }
    files.sort();
    Ok(files)
}
