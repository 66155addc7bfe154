//! A throwaway Kubernetes control plane: etcd, the API server with RBAC, and the controllers that delete things.

mod files;
mod process;

use std::fs;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use self::process::Server;
pub(crate) use self::process::find_tool;
use crate::error::Attempt as _;
use crate::{Error, Result, write_private};

/// Every file under `crds/`, as it was when the lab was built.
const CRDS: &str = include_str!(concat!(env!("OUT_DIR"), "/crds.yaml"));
const PATIENCE: Duration = Duration::from_secs(180);
const POLL: Duration = Duration::from_millis(200);
/// A port that was free may be taken before a server binds it.
const TRIES: u32 = 3;
const API_SERVER: &str = "kube-apiserver";

/// Ends when it is dropped, or when this process does.
pub struct Cluster {
    folder: PathBuf,
    port: u16,
    etcd_port: u16,
    servers: Mutex<Vec<Server>>,
}

impl Cluster {
    /// Writes `kubeconfig`, `kubectl` and the folder `cluster` in `folder`, and returns once every CRD is established.
    pub async fn start(folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder).attempt(format!("locate {}", folder.display()))?;
        let mut tries_left = TRIES;
        loop {
            tries_left -= 1;
            match Self::try_start(&folder).await {
                Err(Error::Tool { output, .. }) if tries_left > 0 && output.contains("address already in use") => {}
                result => return result,
            }
        }
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.join("kubeconfig")
    }

    /// A script that runs kubectl as this cluster's administrator.
    pub fn kubectl(&self) -> PathBuf {
        self.folder.join("kubectl")
    }

    /// The text of a kubeconfig with another bearer token, such as a service account's.
    pub fn kubeconfig_with(&self, token: &str) -> Result<String> {
        let authority = fs::read(self.state().join("apiserver.crt")).attempt("read the API server's certificate")?;
        Ok(files::kubeconfig(self.port, &authority, token))
    }

    /// Waits until one of the servers ends, which none should, and says why.
    pub async fn failure(&self) -> Error {
        loop {
            if let Err(error) = self.check() {
                return error;
            }
            tokio::time::sleep(5 * POLL).await;
        }
    }

    /// Kills it, and starts it again on the same data and port.
    pub async fn restart_api_server(&self) -> Result<()> {
        self.servers.lock().retain(|server| server.name != API_SERVER);
        self.spawn(API_SERVER, &api_server_arguments(self.port, self.etcd_port))?;
        self.wait(API_SERVER, async |cluster| cluster.run_kubectl(&["get", "--raw", "/readyz"]).await).await
    }

    fn check(&self) -> Result<()> {
        self.servers.lock().iter_mut().try_for_each(Server::check)
    }

    fn state(&self) -> PathBuf {
        self.folder.join("cluster")
    }

    async fn try_start(folder: &Path) -> Result<Self> {
        let [port, etcd_port, peer_port] = free_ports()?;
        let cluster = Self { folder: folder.to_owned(), port, etcd_port, servers: Mutex::default() };
        let token = format!("{:032x}", rand::random::<u128>());
        cluster.write_files(&token)?;
        cluster.spawn("etcd", &etcd_arguments(etcd_port, peer_port))?;
        cluster.wait("etcd", async |_| connect(etcd_port)).await?;
        cluster.spawn(API_SERVER, &api_server_arguments(port, etcd_port))?;
        cluster.wait(API_SERVER, async |_| connect(port)).await?;
        write_private(&cluster.kubeconfig(), &cluster.kubeconfig_with(&token)?, 0o600)?;
        for path in ["/readyz", "/api/v1/namespaces/default"] {
            cluster.wait(API_SERVER, async |cluster| cluster.run_kubectl(&["get", "--raw", path]).await).await?;
        }
        cluster.run_kubectl(&["create", "--validate=false", "--filename=crds.yaml"]).await?;
        let established = ["wait", "--for=condition=Established", "crd", "--all"];
        cluster.wait(API_SERVER, async |cluster| cluster.run_kubectl(&established).await).await?;
        // Last, because the garbage collector looks for new kinds only twice a minute.
        cluster.spawn("kube-controller-manager", CONTROLLER_MANAGER_ARGUMENTS)?;
        Ok(cluster)
    }

    fn write_files(&self, token: &str) -> Result<()> {
        let state = self.state();
        // Only a folder that an earlier lab filled is cleared.
        if state.join("tokens.csv").exists() {
            fs::remove_dir_all(&state).attempt(format!("clear {}", state.display()))?;
        }
        fs::create_dir_all(&self.folder)
            .and_then(|()| fs::create_dir(&state))
            .attempt(format!("make {}", state.display()))?;
        write_private(&state.join("tokens.csv"), &format!("{token},admin,admin,system:masters\n"), 0o600)?;
        let (private, public) = files::signing_keys()?;
        for (name, text) in [("signing.key", private.as_str()), ("signing.pub", &public), ("crds.yaml", CRDS)] {
            write_private(&state.join(name), text, 0o600)?;
        }
        let script = files::kubectl_script(&find_tool("kubectl")?, &self.kubeconfig(), &state.join("cache"));
        write_private(&self.kubectl(), &script, 0o700)
    }

    fn spawn(&self, name: &'static str, arguments: &str) -> Result<()> {
        let server = Server::start(name, &self.state(), &arguments.split_whitespace().collect::<Vec<_>>())?;
        self.servers.lock().insert(0, server);
        Ok(())
    }

    async fn wait(&self, name: &'static str, is_ready: impl AsyncFn(&Self) -> Result<()>) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.check()?;
            match is_ready(self).await {
                Ok(()) => return Ok(()),
                Err(error) if Instant::now() > deadline => {
                    return Err(Error::Tool { name, output: format!("not ready after {PATIENCE:?}: {error}") });
                }
                Err(_) => tokio::time::sleep(POLL).await,
            }
        }
    }

    async fn run_kubectl(&self, arguments: &[&str]) -> Result<()> {
        let mut command = tokio::process::Command::new("/bin/sh");
        command.arg(self.kubectl()).args(arguments).arg("--request-timeout=60s").current_dir(self.state());
        let output = command.stdin(Stdio::null()).kill_on_drop(true).output().await.attempt("run kubectl")?;
        if output.status.success() {
            return Ok(());
        }
        Err(Error::Tool { name: "kubectl", output: String::from_utf8_lossy(&output.stderr).into_owned() })
    }
}

fn connect(port: u16) -> Result<()> {
    TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map(drop).attempt(format!("connect to port {port}"))
}

fn free_ports() -> Result<[u16; 3]> {
    let reserve = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).attempt("find a free port");
    let port = |listener: &TcpListener| listener.local_addr().map(|address| address.port()).attempt("find a free port");
    // All are held at once, so that they differ.
    let [first, second, third] = [reserve()?, reserve()?, reserve()?];
    Ok([port(&first)?, port(&second)?, port(&third)?])
}

fn etcd_arguments(port: u16, peer_port: u16) -> String {
    let (clients, peers) = (format!("http://127.0.0.1:{port}"), format!("http://127.0.0.1:{peer_port}"));
    format!(
        "--name=lab --data-dir=etcd --unsafe-no-fsync --heartbeat-interval=50 --election-timeout=250
         --quota-backend-bytes=8589934592
         --listen-client-urls={clients} --advertise-client-urls={clients}
         --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=lab={peers}"
    )
}

fn api_server_arguments(port: u16, etcd_port: u16) -> String {
    format!(
        "--bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port} --cert-dir=.
         --etcd-servers=http://127.0.0.1:{etcd_port} --endpoint-reconciler-type=none
         --service-cluster-ip-range=192.0.2.0/24 --authorization-mode=RBAC --token-auth-file=tokens.csv
         --service-account-issuer=https://kubernetes.default.svc
         --service-account-signing-key-file=signing.key --service-account-key-file=signing.pub"
    )
}

const CONTROLLER_MANAGER_ARGUMENTS: &str = "--kubeconfig=../kubeconfig --secure-port=0 --leader-elect=false
    --controllers=garbagecollector,namespace,serviceaccount,clusterrole-aggregation
    --kube-api-qps=200 --kube-api-burst=400";
