//! The flags that stand for a Provider's spec.

use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fmt, fs};

use anyhow::{Context, bail, ensure};
use linecard_api::ProviderSpec;
use linecard_sandbox::source::{Access, Login, PublicKey, Reference, SourceError};
use linecard_sandbox::{MAX_COMPONENT_BYTES, Sandbox};
use linecard_supply::Fetched;
use serde_json::Value;

const HEADING: &str = "Providers";

/// A component, as the command line names it.
#[derive(Clone, Debug)]
pub(crate) enum Named {
    File(PathBuf),
    Oci(Reference),
    Bundled(String),
}

impl FromStr for Named {
    type Err = SourceError;

    fn from_str(text: &str) -> Result<Self, SourceError> {
        Ok(match text.strip_prefix("bundled:") {
            Some(name) => Self::Bundled(name.to_owned()),
            None if text.starts_with("oci://") => Self::Oci(text.parse()?),
            None => Self::File(text.into()),
        })
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Oci(reference) => write!(f, "oci://{reference}"),
            Self::Bundled(name) => write!(f, "bundled:{name}"),
        }
    }
}

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// A component that beats every other provider: a file, oci://REFERENCE or bundled:NAME. May be repeated
    #[arg(long = "provider", value_name = "COMPONENT", help_heading = HEADING)]
    pub(crate) providers: Vec<Named>,
    #[command(flatten)]
    pub(crate) terms: TermsArgs,
    #[command(flatten)]
    pub(crate) trust: TrustArgs,
}

impl Args {
    /// The other flags say nothing about Provider manifests, and must not seem to.
    pub(crate) fn check(&self) -> anyhow::Result<()> {
        let TrustArgs { digests, cosign_key, registry } = &self.trust;
        let lists = [self.terms.grants.len(), self.terms.budgets.len(), digests.len()];
        let given = lists != [0; 3] || cosign_key.is_some() || *registry != RegistryArgs::default();
        ensure!(
            !given || !self.providers.is_empty(),
            "the flags for providers apply only to those given by --provider"
        );
        Ok(())
    }
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct TermsArgs {
    /// Let a request that the component asks for count as a read. May be repeated
    #[arg(long = "grant", value_name = "REQUEST", help_heading = HEADING)]
    grants: Vec<String>,
    /// One of a Provider's spec.budgets, such as cpuMilliseconds=500. May be repeated
    #[arg(long = "budget", value_name = "NAME=N", value_parser = budget, help_heading = HEADING)]
    budgets: Vec<(String, u32)>,
}

impl TermsArgs {
    pub(crate) fn spec(&self) -> anyhow::Result<ProviderSpec> {
        let budgets = serde_json::from_value(Value::from_iter(self.budgets.clone())).context("--budget")?;
        Ok(ProviderSpec { budgets, grants: self.grants.clone(), ..ProviderSpec::default() })
    }
}

fn budget(text: &str) -> Result<(String, u32), &'static str> {
    let parsed = text.split_once('=').and_then(|(name, count)| Some((name.to_owned(), count.parse().ok()?)));
    parsed.filter(|(_, count)| *count > 0).ok_or("expected a name, =, and a whole number above 0")
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct TrustArgs {
    /// Refuse a component unless it, or its OCI manifest, has one of these digests. May be repeated
    #[arg(long = "digest", value_name = "sha256:HEX", help_heading = HEADING)]
    digests: Vec<String>,
    /// Refuse a component that this cosign public key has not signed
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    cosign_key: Option<PathBuf>,
    #[command(flatten)]
    registry: RegistryArgs,
}

impl TrustArgs {
    pub(crate) async fn fetch(&self, sandbox: &Sandbox, components: &[Named]) -> anyhow::Result<Vec<Fetched>> {
        let mut fetched = Vec::new();
        for named in components {
            fetched.push(self.fetch_one(sandbox, named).await?);
        }
        Ok(fetched)
    }

    pub(crate) async fn fetch_one(&self, sandbox: &Sandbox, named: &Named) -> anyhow::Result<Fetched> {
        let key: Option<PublicKey> =
            self.cosign_key.as_deref().map(text).transpose()?.map(|it| it.parse()).transpose()?;
        let fetched = match named {
            Named::Oci(reference) => {
                linecard_supply::pull(sandbox, reference, &self.registry.access(reference)?, key.as_ref(), None).await?
            }
            _ if key.is_some() => bail!("{named}: only a component in a registry has a signature for --cosign-key"),
            Named::File(path) => linecard_supply::unpacked(sandbox, &named.to_string(), component_file(path)?).await?,
            Named::Bundled(name) => linecard_supply::bundled(sandbox, name).await?,
        };
        if !self.digests.is_empty() && !self.digests.iter().any(|pin| fetched.has_digest(pin)) {
            fetched.check_digest(&self.digests.join(" or ")).with_context(|| named.to_string())?;
        }
        Ok(fetched)
    }
}

#[derive(Clone, Default, PartialEq, clap::Args)]
pub(crate) struct RegistryArgs {
    /// Registry logins, as `docker login` writes them [default: $DOCKER_CONFIG/config.json or ~/.docker/config.json]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    registry_config: Option<PathBuf>,
    /// Authorities to trust for the registry's certificate, in PEM
    #[arg(long, value_name = "FILE", conflicts_with = "plain_http", help_heading = HEADING)]
    registry_ca: Option<PathBuf>,
    /// Talk to the registry over HTTP in place of HTTPS
    #[arg(long, help_heading = HEADING)]
    plain_http: bool,
}

impl RegistryArgs {
    pub(crate) fn access(&self, reference: &Reference) -> anyhow::Result<Access> {
        let login = match self.registry_config.clone().or_else(docker_config) {
            Some(file) => Login::from_docker_config(text(&file)?.as_bytes(), reference)
                .with_context(|| file.display().to_string())?,
            None => None,
        };
        Ok(Access { login, ca: self.registry_ca.as_deref().map(text).transpose()?, plain_http: self.plain_http })
    }
}

fn docker_config() -> Option<PathBuf> {
    let folder = env::var_os("DOCKER_CONFIG").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".docker")))?;
    Some(folder.join("config.json")).filter(|file| file.is_file())
}

fn text(file: &Path) -> anyhow::Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

pub(crate) fn component_file(file: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = fs::File::open(file).and_then(|it| it.take(MAX_COMPONENT_BYTES as u64 + 1).read_to_end(&mut bytes));
    let looks_like_reference = !file.exists() && file.to_string_lossy().parse::<Reference>().is_ok();
    let hint = if looks_like_reference { " (a reference to a registry starts with oci://)" } else { "" };
    read.with_context(|| format!("cannot read {}{hint}", file.display()))?;
    ensure!(bytes.len() <= MAX_COMPONENT_BYTES, "{} is over {} MiB", file.display(), MAX_COMPONENT_BYTES >> 20);
    Ok(bytes)
}
