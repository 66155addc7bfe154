//! A real OCI registry on loopback, with the real `oras` and `cosign` as its other clients.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Daemon, free_port, run, tool};

const SERVER: &str = "/usr/bin/docker-registry";

/// Bcrypt of [`Registry::PASSWORD`], at the lowest cost.
const PASSWORD_HASH: &str = "$2b$04$tsMIhsjfy3ikot0ohAbP9.e./GKiDmbKjNxSECoCGP6IZYogHss1O";

/// Debian's `docker-registry`. It ends when this is dropped.
///
/// Without the package there is none, and the caller should return early. That is announced, and is a failure in CI.
pub struct Registry {
    pub port: u16,
    _server: Daemon,
    folder: TempDir,
}

impl Registry {
    pub const USERNAME: &str = "tester";
    pub const PASSWORD: &str = "pull-and-push";

    /// Plain HTTP, open to all.
    pub async fn start() -> Option<Self> {
        Self::start_with(|_| String::new()).await
    }

    /// HTTPS with a certificate for 127.0.0.1 and its key, both in PEM, and a login.
    pub async fn start_private(certificate: &str, key: &str) -> Option<Self> {
        Self::start_with(|folder| {
            let (certificate, key) = (write(folder, "certificate", certificate), write(folder, "key", key));
            let users = write(folder, "users", format!("{}:{PASSWORD_HASH}\n", Self::USERNAME));
            format!("  tls: {{certificate: {certificate:?}, key: {key:?}}}\nauth: {{htpasswd: {{realm: tests, path: {users:?}}}}}\n")
        })
        .await
    }

    async fn start_with(more_settings: impl FnOnce(&Path) -> String) -> Option<Self> {
        if !Path::new(SERVER).exists() {
            crate::skip("this test needs the Debian package docker-registry");
            return None;
        }
        let (folder, port) = (tempfile::tempdir().expect("a temporary folder can be made"), free_port());
        let settings = format!(
            "version: 0.1\nlog: {{level: warn, accesslog: {{disabled: true}}}}\nstorage: {{filesystem: {{rootdirectory: {:?}}}}}\nhttp:\n  addr: 127.0.0.1:{port}\n{}",
            folder.path(),
            more_settings(folder.path()),
        );
        let mut server = Daemon::spawn(Command::new(SERVER).arg("serve").arg(write(folder.path(), "config", settings)));
        server.listening(port).await;
        Some(Self { port, _server: server, folder })
    }

    /// `name` is a repository with its tag or digest.
    pub fn reference(&self, name: &str) -> String {
        format!("127.0.0.1:{}/{name}", self.port)
    }

    /// Runs `oras` over plain HTTP.
    #[track_caller]
    pub fn oras(&self, arguments: &[&str]) -> String {
        run(isolated("oras", self.folder.path()).args(arguments).arg("--plain-http"))
    }

    /// Pushes one layer with `oras`, and returns the manifest's digest.
    #[track_caller]
    pub fn oras_push(&self, name: &str, layer: &[u8], media_type: &str) -> String {
        write(self.folder.path(), "layer.wasm", layer);
        self.oras(&["push", &self.reference(name), &format!("layer.wasm:{media_type}")]);
        self.oras(&["resolve", &self.reference(name)]).trim().to_owned()
    }

    /// Where the registry keeps a blob or a manifest, for a test to damage it.
    pub fn stored(&self, digest: &str) -> PathBuf {
        let hex = digest.trim_start_matches("sha256:");
        self.folder.path().join(format!("docker/registry/v2/blobs/sha256/{}/{hex}/data", &hex[..2]))
    }
}

/// Where cosign puts a signature.
#[derive(Clone, Copy, Debug)]
pub enum SignatureFormat {
    /// A Sigstore bundle among the referrers, as cosign 3 does by default.
    Bundle,
    /// The `.sig` tag of earlier releases.
    Tag,
}

/// A new cosign key pair. It signs offline, with no transparency log.
pub struct Cosign {
    pub public_key: String,
    folder: TempDir,
}

impl Cosign {
    pub fn generate() -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        run(isolated("cosign", folder.path()).env("COSIGN_PASSWORD", "").arg("generate-key-pair"));
        let public_key = fs::read_to_string(folder.path().join("cosign.pub")).expect("cosign wrote its key");
        Self { public_key, folder }
    }

    /// `reference` ends in `@` and a digest.
    #[track_caller]
    pub fn sign(&self, reference: &str, format: SignatureFormat) {
        let bundle = matches!(format, SignatureFormat::Bundle);
        run(self.offline("sign").arg(format!("--new-bundle-format={bundle}")).arg(reference));
    }

    /// Attaches a signed statement about `reference` that is not a signature of it.
    #[track_caller]
    pub fn attest(&self, reference: &str) {
        let predicate = write(self.folder.path(), "predicate", r#"{"verdict": "do not run"}"#);
        run(self
            .offline("attest")
            .args(["--type", "https://review.example/v1", "--predicate"])
            .arg(predicate)
            .arg(reference));
    }

    fn offline(&self, verb: &str) -> Command {
        let mut cosign = isolated("cosign", self.folder.path());
        cosign.env("COSIGN_PASSWORD", "").args([verb, "--yes", "--key", "cosign.key", "--allow-http-registry"]);
        cosign.args(["--use-signing-config=false", "--tlog-upload=false"]);
        cosign
    }
}

/// Keeps the tool away from the user's own registry logins.
fn isolated(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(tool(program));
    command.current_dir(folder).env_clear().env("HOME", folder);
    command
}

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let file = folder.join(name);
    fs::write(&file, content).expect("the folder is writable");
    file
}
