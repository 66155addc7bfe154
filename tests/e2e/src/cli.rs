//! The `linecard` command, in a folder of manifests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use linecard_lab::Device;
use tempfile::TempDir;

use crate::{Manifest, Simulated, assert_mentions, linecard};

const MANIFESTS: &str = "manifests";

pub struct Cli {
    folder: TempDir,
}

/// How a command ended.
#[derive(Debug)]
#[must_use]
pub struct Outcome {
    /// None if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Default for Cli {
    fn default() -> Self {
        let folder = tempfile::tempdir().expect("a folder can be made");
        fs::create_dir(folder.path().join(MANIFESTS)).expect("a folder can be made");
        Self { folder }
    }
}

impl Cli {
    /// A folder that holds a device's Secret and Device.
    pub fn with(device: &Simulated<impl Device>) -> Self {
        let cli = Self::default();
        cli.add(device);
        cli
    }

    pub fn add(&self, device: &Simulated<impl Device>) {
        for manifest in device.manifests() {
            self.put(manifest);
        }
    }

    /// Adds an object, or replaces the one of its kind and name.
    pub fn put(&self, manifest: Manifest) -> &Self {
        self.write(&format!("{}-{}.yaml", manifest.kind(), manifest.name()), &format!("{:#}\n", manifest.0))
    }

    pub fn remove(&self, kind: &str, name: &str) -> &Self {
        fs::remove_file(self.path(&format!("{kind}-{name}.yaml"))).expect("the object was put here");
        self
    }

    /// Adds a file as it is, for when its lines matter.
    pub fn write(&self, file: &str, text: &str) -> &Self {
        fs::write(self.path(file), text).expect("a manifest can be saved");
        self
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(MANIFESTS).join(file)
    }

    /// Where commands run. It holds the folders `manifests` and `state`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn validate(&self) -> Outcome {
        self.run(&["validate", "-f", MANIFESTS])
    }

    pub fn render(&self, flags: &[&str]) -> Outcome {
        self.run(&[&["render", "-f", MANIFESTS], flags].concat())
    }

    pub fn plan(&self) -> Outcome {
        self.run(&["plan", "-f", MANIFESTS, "--state", "state"])
    }

    pub fn apply(&self) -> Outcome {
        self.apply_with(&[])
    }

    pub fn apply_with(&self, flags: &[&str]) -> Outcome {
        self.run(&[&["apply", "-f", MANIFESTS, "--state", "state"], flags].concat())
    }

    /// Applies, and shows that a plan then has nothing left to do.
    #[track_caller]
    pub fn converges(&self) -> String {
        let said = self.apply().succeeds(&[]);
        self.plan().succeeds(&[]);
        said
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        let output = Command::new(linecard()).args(arguments).current_dir(self.folder()).stdin(Stdio::null()).output();
        output.expect("linecard starts").into()
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// Each asserts an exit code and what was printed on either stream, and returns all of that.
impl Outcome {
    #[track_caller]
    pub fn succeeds(self, mentioning: &[&str]) -> String {
        self.exits(0, mentioning)
    }

    #[track_caller]
    pub fn finds_changes(self, mentioning: &[&str]) -> String {
        self.exits(1, mentioning)
    }

    #[track_caller]
    pub fn fails(self, mentioning: &[&str]) -> String {
        self.exits(2, mentioning)
    }

    #[track_caller]
    pub fn exits(self, code: i32, mentioning: &[&str]) -> String {
        let said = self.stdout + &self.stderr;
        assert_eq!(self.code, Some(code), "it said:\n{said}");
        assert_mentions(&said, mentioning);
        said
    }
}
