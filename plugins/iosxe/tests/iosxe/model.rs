//! Cisco's model, from the index beside the repository.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use linecard_sdk::netconf::Reply;
use linecard_sdk::{Device, Release, json};

/// The release that the index describes. The others are known by how they differ from it.
pub(crate) const INDEXED: &str = "17.15";
const RELEASES: [&str; 3] = ["17.12", INDEXED, "17.18"];

/// The vendor's files. Without them a test is skipped, except in CI.
pub(crate) fn vendor() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vendors/iosxe");
    if !folder.is_dir() {
        assert!(std::env::var_os("CI").is_none(), "{} is missing", folder.display());
        println!("skipped: {} is missing", folder.display());
    }
    folder.is_dir().then_some(folder)
}

/// What the index says of a node.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub(crate) kind: &'static str,
    /// Its keys or its type.
    pub(crate) detail: &'static str,
    flags: &'static str,
}

impl Definition {
    pub(crate) fn has(&self, flag: &str) -> bool {
        self.flags.split(' ').any(|it| it == flag)
    }

    pub(crate) fn keys(&self) -> Vec<&'static str> {
        self.detail.strip_prefix("key ").map(|keys| keys.split(' ').collect()).unwrap_or_default()
    }

    /// Each choice that the node is in, with its case.
    pub(crate) fn cases(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.flags.split(' ').filter_map(|flag| flag.strip_prefix("choice=")?.split_once('/'))
    }
}

struct Index {
    nodes: HashMap<&'static str, Definition>,
    features: Vec<String>,
}

/// A platform on a release.
#[derive(Clone, Copy)]
pub(crate) struct Model {
    pub(crate) platform: &'static str,
    pub(crate) release: &'static str,
    index: &'static Index,
    differences: &'static HashMap<String, Vec<String>>,
}

impl Model {
    /// Each platform on the indexed release, and the Catalyst 9000 on the others.
    pub(crate) fn all() -> Vec<Self> {
        let models = [("cat9k", INDEXED), ("c8000v", INDEXED), ("cat9k", "17.12"), ("cat9k", "17.18")];
        models.into_iter().filter_map(|(platform, release)| Self::load(platform, release)).collect()
    }

    pub(crate) fn load(platform: &'static str, release: &'static str) -> Option<Self> {
        static INDEXES: [OnceLock<Index>; 2] = [OnceLock::new(), OnceLock::new()];
        static DIFFERENCES: OnceLock<HashMap<String, Vec<String>>> = OnceLock::new();
        let vendor = vendor()?;
        let index = INDEXES[usize::from(platform == "cat9k")].get_or_init(|| read_index(&vendor, platform));
        Some(Self { platform, release, index, differences: DIFFERENCES.get_or_init(|| read_differences(&vendor)) })
    }

    pub(crate) fn device(&self) -> Device {
        Device {
            address: "192.0.2.250".parse().ok(),
            username: "linecard".into(),
            release: Release::parse(self.release),
            model: None,
            details: json!({"features": self.index.features}),
        }
    }

    pub(crate) fn definition(&self, path: &str) -> Option<Definition> {
        self.index.nodes.get(path).copied()
    }

    /// Why a node may not be used, if it may not. Of a node that is new in 17.18 only the name is known.
    pub(crate) fn objection(&self, path: &str) -> Option<&str> {
        let column = RELEASES.iter().position(|release| *release == self.release).unwrap();
        let short = path.replace("Cisco-IOS-XE-", "").replacen("/native:native", "", 1);
        // The differences are listed for one type of interface, and hold for all.
        let typed = short.strip_prefix("/interface/").map(|rest| rest.trim_start_matches("Port-channel-subinterface/"));
        let general = typed.and_then(|rest| rest.split_once('/'));
        let general = general.map(|(_, rest)| format!("/interface/GigabitEthernet/{rest}"));
        let nearest = |path: &str| {
            let mut outwards = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
            outwards.find_map(|path| self.differences.get(path))
        };
        let listed =
            general.as_deref().and_then(nearest).or_else(|| nearest(&short)).filter(|_| self.release != INDEXED);
        let indexed = self.definition(path).map_or("absent", |definition| {
            ["obsolete", "deprecated"].into_iter().find(|status| definition.has(status)).unwrap_or("current")
        });
        let status = listed.filter(|statuses| statuses[1] == indexed).map_or(indexed, |statuses| &statuses[column]);
        Some(status).filter(|status| *status != "current")
    }
}

impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.platform, self.release)
    }
}

/// The index's path for a child of `parent`.
pub(crate) fn child_path(parent: &str, parent_namespace: &str, namespace: &str, name: &str) -> String {
    if namespace == parent_namespace {
        return format!("{parent}/{name}");
    }
    let module = namespace.rsplit('/').next().unwrap().trim_start_matches("Cisco-IOS-XE-");
    format!("{parent}/Cisco-IOS-XE-{module}:{name}")
}

fn read_index(vendor: &Path, platform: &str) -> Index {
    let mut text = String::new();
    let file = std::fs::File::open(vendor.join(format!("index/all-{platform}.tsv.gz"))).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    let definition = |line: &'static str| {
        let mut columns = line.split('\t');
        let mut next = || columns.next().unwrap_or_default();
        (next(), Definition { kind: next(), detail: next(), flags: next() })
    };
    let library = std::fs::read_to_string(vendor.join(format!("device/yang-set-{platform}.xml"))).unwrap();
    let features = linecard_iosxe::probe::features(Reply::parse(&library).unwrap().root().all("data")[0]).unwrap();
    let text: &'static str = text.leak();
    Index { nodes: text.lines().map(definition).collect(), features }
}

fn read_differences(vendor: &Path) -> HashMap<String, Vec<String>> {
    let text = std::fs::read_to_string(vendor.join("index/release-differences.tsv")).unwrap();
    let rows = text.lines().skip(1).filter_map(|line| line.split_once('\t'));
    rows.map(|(path, statuses)| (path.to_owned(), statuses.split('\t').map(Into::into).collect())).collect()
}
