//! A NETCONF server that we did not write: Yuma's netconfd behind OpenSSH, on loopback.
//!
//! It has a candidate datastore and confirmed commits. Its one account exists only in files that nss_wrapper shows
//! to sshd, so no account of the machine is used or changed.

use std::os::unix::fs::{PermissionsExt as _, chown};
use std::os::unix::process::CommandExt as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use nix::unistd::{getegid, geteuid};
use tempfile::TempDir;

use crate::{Daemon, eventually, free_port, run};

const NETCONFD: &str = "/usr/sbin/netconfd";
const SUBSYSTEM: &str = "/usr/sbin/netconf-subsystem";
const SSHD: &str = "/usr/sbin/sshd";

/// `openssl passwd -6 -salt linecard` of [`Netconfd::PASSWORD`].
const PASSWORD_HASH: &str =
    "$6$linecard$coJl2N4ToJfM9skHs6MIyZgPMeaq921vaDa//3UZeiII.KEwpZvcnhjvwp8By2OzjmUqFTrwsUqZaGNn9S7dK1";

/// Root runs the servers under this id, so that the password never opens a root shell.
const NOBODY: u32 = 65534;

/// Both servers end when this is dropped.
pub struct Netconfd {
    pub port: u16,
    /// A private key that logs in as [`Self::USERNAME`], in OpenSSH form.
    pub private_key: String,
    /// The server's public key, as an OpenSSH line.
    pub host_key: String,
    _sshd: Daemon,
    _netconfd: Daemon,
    _home: Home,
}

impl Netconfd {
    pub const USERNAME: &str = "tester";
    pub const PASSWORD: &str = "only-on-loopback";

    /// Serves the YANG module whose text is `yang`, with an empty configuration.
    ///
    /// Without the packages the caller should return early. That is announced, and is a failure in CI.
    pub async fn start(yang: &str) -> Option<Self> {
        let installed = [NETCONFD, SUBSYSTEM, SSHD].iter().all(|program| Path::new(program).exists());
        let Some(nss_wrapper) = nss_wrapper().filter(|_| installed) else {
            crate::skip("this test needs the Debian packages netconfd, openssh-server and libnss-wrapper");
            return None;
        };
        let home = Home::new(nss_wrapper);
        let (host_key, private_key) = (home.key_pair("host").1, home.key_pair("client").0);
        let port = free_port();
        let netconfd = start_netconfd(&home, yang, port).await;
        let sshd = start_sshd(&home, port).await;
        Some(Self { port, private_key, host_key, _sshd: sshd, _netconfd: netconfd, _home: home })
    }
}

async fn start_netconfd(home: &Home, yang: &str, port: u16) -> Daemon {
    let mut words = yang.split_whitespace().skip_while(|word| *word != "module");
    let module = words.nth(1).expect("the text is a YANG module").trim_end_matches('{');
    let module = home.write(&format!("{module}.yang"), yang);
    let socket = home.path("socket");
    let mut netconfd = Daemon::spawn(home.command(NETCONFD).args([
        "--no-startup",
        "--target=candidate",
        &format!("--module={module}"),
        &format!("--superuser={}", Netconfd::USERNAME),
        &format!("--port={port}"),
        &format!("--ncxserver-sockname={socket}"),
    ]));
    eventually("netconfd has opened its socket", async || {
        assert!(netconfd.is_running(), "netconfd ended before it listened");
        fs::metadata(&socket)
    })
    .await;
    netconfd
}

async fn start_sshd(home: &Home, port: u16) -> Daemon {
    let settings = [
        format!("ListenAddress 127.0.0.1:{port}"),
        format!("HostKey {}", home.path("host")),
        format!("AuthorizedKeysFile {}", home.path("client.pub")),
        format!("Subsystem netconf {SUBSYSTEM} --ncxserver-sockname={port}@{}", home.path("socket")),
        // The password is public, so a login gets NETCONF and nothing else.
        format!("ForceCommand {SUBSYSTEM} --ncxserver-sockname={port}@{}", home.path("socket")),
        "DisableForwarding yes\nPidFile none\nStrictModes no\nUsePAM no\n".to_owned(),
    ];
    let config = home.write("sshd_config", &settings.join("\n"));
    let mut sshd = Daemon::spawn(home.command(SSHD).args(["-D", "-e", "-f", &config]));
    sshd.listening(port).await;
    sshd
}

fn nss_wrapper() -> Option<PathBuf> {
    let library = PathBuf::from(format!("/usr/lib/{}-linux-gnu/libnss_wrapper.so", env::consts::ARCH));
    library.exists().then_some(library)
}

/// The account that the servers run as, and its folder.
struct Home {
    folder: TempDir,
    uid: u32,
    gid: u32,
    nss_wrapper: PathBuf,
}

impl Home {
    fn new(nss_wrapper: PathBuf) -> Self {
        let (uid, gid) = if geteuid().is_root() { (NOBODY, NOBODY) } else { (geteuid().into(), getegid().into()) };
        let folder = tempfile::tempdir().expect("a temporary folder can be made");
        chown(&folder, Some(uid), Some(gid)).expect("the folder can be handed over");
        let home = Self { folder, uid, gid, nss_wrapper };
        let name = Netconfd::USERNAME;
        home.write("passwd", &format!("{name}:{PASSWORD_HASH}:{uid}:{gid}::{}:/bin/sh\n", home.path("")));
        home.write("group", &format!("{name}:x:{gid}:\n"));
        home
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn write(&self, name: &str, text: &str) -> String {
        let path = self.path(name);
        fs::write(&path, text).expect("the folder is writable");
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).expect("the file is ours");
        path
    }

    /// Returns the private and the public key.
    fn key_pair(&self, name: &str) -> (String, String) {
        let path = self.path(name);
        run(self.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f", &path]));
        let read = |path: &str| fs::read_to_string(path).expect("ssh-keygen wrote the key");
        (read(&path), read(&format!("{path}.pub")))
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.uid(self.uid).gid(self.gid).current_dir(&self.folder).env_clear().env("PATH", "/usr/bin:/bin");
        command.env("HOME", self.folder.path()).env("USER", Netconfd::USERNAME).env("LD_PRELOAD", &self.nss_wrapper);
        command.env("NSS_WRAPPER_PASSWD", self.path("passwd")).env("NSS_WRAPPER_GROUP", self.path("group"));
        command
    }
}
