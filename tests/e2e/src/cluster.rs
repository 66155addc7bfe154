//! One API server and one operator serve the whole run. Each test has a namespace of its own.

use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams, Patch, PatchParams};
use kube::config::Kubeconfig;
use kube::{Api, Client, Config};
use linecard_api::{Kind, VERSION, names};
use linecard_lab::Device;
use parking_lot::{Mutex, RwLock, RwLockReadGuard, RwLockWriteGuard};
use serde_json::{Value, json};

use crate::operator::{ACCOUNT, HOME, Operator};
use crate::process::scratch;
use crate::wait::block_on;
use crate::{Manifest, Object, Outcome, Replica, Simulated, Switch, linecard};

static PLANE: LazyLock<Plane> = LazyLock::new(|| block_on(Plane::start()));
static TURNS: RwLock<()> = RwLock::new(());
static NAMESPACES: AtomicUsize = AtomicUsize::new(0);

struct Plane {
    servers: linecard_lab::Cluster,
    client: Client,
    operator: Mutex<Operator>,
}

impl Plane {
    async fn start() -> Self {
        let servers = linecard_lab::Cluster::start(scratch()).await.expect("the API server starts");
        crate::use_ring();
        let kubeconfig = Kubeconfig::read_from(servers.kubeconfig()).expect("the lab wrote a kubeconfig");
        let config = Config::from_custom_kubeconfig(kubeconfig, &Default::default()).await;
        let mut config = config.expect("the kubeconfig is sound");
        config.proxy_url = None;
        let operator = Mutex::new(Operator::install(&servers));
        Self { client: Client::try_from(config).expect("the kubeconfig is sound"), servers, operator }
    }
}

enum Turn {
    Shared { _guard: RwLockReadGuard<'static, ()> },
    Alone { _guard: RwLockWriteGuard<'static, ()> },
    Borrowed,
}

/// A test's view of the cluster, from within one namespace.
pub struct Cluster {
    namespace: String,
    turn: Turn,
}

impl Cluster {
    /// For a test that stays within its namespace.
    pub fn shared() -> Self {
        Self::enter(Turn::Shared { _guard: TURNS.read() })
    }

    /// For a test that stops the operator or makes cluster-scoped objects. Both are put right after it.
    pub fn alone() -> Self {
        Self::enter(Turn::Alone { _guard: TURNS.write() })
    }

    /// Another namespace, in the same turn.
    pub fn neighbour(&self) -> Self {
        Self::fresh(Turn::Borrowed)
    }

    pub fn default_namespace(&self) -> Self {
        self.assert_alone();
        Self { namespace: "default".to_owned(), turn: Turn::Borrowed }
    }

    fn enter(turn: Turn) -> Self {
        let mut operator = PLANE.operator.lock();
        if !operator.is_started() {
            operator.start(&[]);
        }
        drop(operator);
        Self::fresh(turn)
    }

    fn fresh(turn: Turn) -> Self {
        let namespace = format!("test-{:03}", NAMESPACES.fetch_add(1, Ordering::Relaxed));
        let cluster = Self { namespace, turn };
        cluster
            .apply(Manifest(json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": cluster.namespace}})));
        cluster
    }

    pub fn namespace(&self) -> &str {
        &self.namespace
    }

    /// Starts an IOS-XE switch, and adds it.
    pub fn switch(&self, name: &str) -> Switch {
        self.add(Switch::start(name))
    }

    /// Applies a device's Secret and Device.
    pub fn add<D: Device>(&self, device: Simulated<D>) -> Simulated<D> {
        // Tests count a device's reads to tell its runs apart, and aim faults at the next one.
        self.add_with(device, "state: {disabled: true}")
    }

    /// Like [`Self::add`], with more in the Device's spec.
    #[track_caller]
    pub fn add_with<D: Device>(&self, device: Simulated<D>, spec: &str) -> Simulated<D> {
        for manifest in device.manifests() {
            self.apply(if manifest.kind() == "Device" { manifest.with(spec) } else { manifest });
        }
        device
    }

    /// Creates or replaces an object, as `kubectl apply --server-side` does.
    #[track_caller]
    pub fn apply(&self, manifest: Manifest) -> Object<'_> {
        let (api, options) = (self.api(manifest.kind()), PatchParams::apply("test").force().validation_strict());
        let applied = block_on(api.patch(manifest.name(), &options, &Patch::Apply(&manifest.0)));
        applied.expect("the API server takes the manifest");
        self.object(manifest.kind(), manifest.name())
    }

    /// It need not exist yet.
    pub fn object(&self, kind: &str, name: &str) -> Object<'_> {
        Object::new(self, kind, name)
    }

    pub fn device(&self, name: &str) -> Object<'_> {
        self.object("Device", name)
    }

    /// The objects of a kind, by name.
    #[track_caller]
    pub fn list(&self, kind: &str) -> Vec<Value> {
        let list = block_on(self.api(kind).list(&ListParams::default())).expect("the API server lists the kind");
        list.items.into_iter().map(|object| json!(object)).collect()
    }

    pub fn names(&self, kind: &str) -> Vec<String> {
        self.list(kind).iter().filter_map(|object| object["metadata"]["name"].as_str()).map(str::to_owned).collect()
    }

    /// Runs the real kubectl in this namespace.
    pub fn kubectl(&self, arguments: &[&str]) -> Outcome {
        let mut kubectl = Command::new("/bin/sh");
        kubectl.arg(PLANE.servers.kubectl()).args(["--namespace", &self.namespace]).args(arguments);
        kubectl.output().expect("kubectl starts").into()
    }

    /// Defines `kubectl` for a shell script, as it is for this namespace.
    pub fn kubectl_function(&self) -> String {
        format!("kubectl() {{ /bin/sh {:?} --namespace {} \"$@\"; }}", PLANE.servers.kubectl(), self.namespace)
    }

    /// Runs `linecard` against this cluster and namespace.
    pub fn linecard(&self, arguments: &[&str]) -> Outcome {
        let mut linecard = Command::new(linecard());
        linecard.args(arguments).args(["--namespace", &self.namespace]).env("KUBECONFIG", PLANE.servers.kubeconfig());
        linecard.output().expect("linecard starts").into()
    }

    /// Runs `kubectl apply` on text, exactly as it is.
    pub fn kubectl_apply(&self, text: &str) -> Outcome {
        let file = tempfile::NamedTempFile::new().expect("a file can be made");
        fs::write(&file, text).expect("a manifest can be saved");
        self.kubectl(&["apply", "--filename", &file.path().to_string_lossy()])
    }

    /// For manifests that name their own namespaces.
    pub fn kubectl_anywhere(&self, verb: &str, text: &str) -> Outcome {
        let file = tempfile::NamedTempFile::new().expect("a file can be made");
        fs::write(&file, text).expect("a manifest can be saved");
        let mut kubectl = Command::new("/bin/sh");
        kubectl.arg(PLANE.servers.kubectl()).args([verb, "--filename"]).arg(file.path());
        kubectl.output().expect("kubectl starts").into()
    }

    /// All that the operator has printed, for every test.
    pub fn operator_log(&self) -> String {
        PLANE.operator.lock().log()
    }

    /// The lines of the operator's log that name this namespace.
    pub fn own_log(&self) -> Vec<String> {
        self.operator_log().lines().filter(|line| line.contains(&self.namespace)).map(str::to_owned).collect()
    }

    /// Sends SIGKILL.
    pub fn kill_operator(&self) {
        self.assert_alone();
        PLANE.operator.lock().kill();
    }

    /// For once every operator has ended, so that the next need not wait for a Lease to run out.
    pub fn forget_leases(&self) {
        self.assert_alone();
        self.kubectl(&["delete", "leases", "--all", "--namespace", HOME]).succeeds(&[]);
    }

    /// Kills the one that runs, if any.
    pub fn start_operator(&self, arguments: &[&str]) {
        self.assert_alone();
        PLANE.operator.lock().start(arguments);
    }

    /// Another operator, with the account of the shared one.
    pub fn replica(&self, arguments: &[&str]) -> Replica {
        self.assert_alone();
        let operator = PLANE.operator.lock();
        Replica::start(&operator.kubeconfig(), &operator.arguments(arguments))
    }

    pub fn restart_api_server(&self) {
        self.assert_alone();
        block_on(PLANE.servers.restart_api_server()).expect("the API server starts again");
    }

    /// Applies what the agent of `device` needs, and gives its kubeconfig.
    #[track_caller]
    pub fn install_agent(&self, device: &str) -> String {
        let account = format!("--operator-account={HOME}/{ACCOUNT}");
        self.kubectl_apply(&self.linecard(&["agent", device, "--manifests", &account]).succeeds(&[])).succeeds(&[]);
        self.kubeconfig_of(&names::agent(device))
    }

    /// For a ServiceAccount of this namespace.
    #[track_caller]
    pub fn kubeconfig_of(&self, account: &str) -> String {
        let token = self.kubectl(&["create", "token", account]).succeeds(&[]);
        let kubeconfig = PLANE.servers.kubeconfig_with(token.trim()).expect("the lab has a certificate");
        kubeconfig.replace("namespace: default", &format!("namespace: {}", self.namespace))
    }

    #[track_caller]
    pub(crate) fn assert_operator_alive(&self) {
        PLANE.operator.lock().assert_alive();
    }

    #[track_caller]
    fn assert_alone(&self) {
        assert!(matches!(self.turn, Turn::Alone { .. }), "this would disturb other tests; use Cluster::alone");
    }

    pub(crate) fn api(&self, kind: &str) -> Api<DynamicObject> {
        let client = PLANE.client.clone();
        let (resource, is_namespaced) = match Kind::all().find(|known| known.name == kind) {
            Some(own) => {
                let names = GroupVersionKind::gvk(own.group, VERSION, kind);
                (ApiResource::from_gvk_with_plural(&names, own.plural), own.is_namespaced())
            }
            None => (ApiResource::from_gvk(&GroupVersionKind::gvk("", "v1", kind)), kind != "Namespace"),
        };
        match is_namespaced {
            true => Api::namespaced_with(client, &self.namespace, &resource),
            false => Api::all_with(client, &resource),
        }
    }

    fn delete_all(&self, kind: &str) {
        let deleted = block_on(self.api(kind).delete_collection(&Default::default(), &Default::default()));
        assert!(deleted.is_ok() || thread::panicking(), "every {kind} could not be deleted: {deleted:?}");
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // With its Devices gone, the operator has nothing more to do in a namespace.
        self.delete_all("Device");
        if let Turn::Alone { .. } = self.turn {
            Kind::all().filter(|kind| !kind.is_namespaced()).for_each(|kind| self.delete_all(kind.name));
            // A Provider serves until its finalizer has gone, which would reach into the next test.
            for name in self.names("Provider") {
                let release = Patch::Merge(json!({"metadata": {"finalizers": null}}));
                // It fails if the operator was quicker.
                let _ = block_on(self.api("Provider").patch(&name, &PatchParams::default(), &release));
            }
            let mut operator = PLANE.operator.lock();
            operator.forget_arguments();
            if !operator.is_started() {
                self.forget_leases();
            }
        }
        if thread::panicking() {
            eprintln!("--- the operator on {} ---\n{}", self.namespace, self.own_log().join("\n"));
        }
    }
}
