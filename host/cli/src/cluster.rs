//! kubectl's flags, and the cluster that they lead to.

mod records;
mod selector;
mod submit;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Api, Client, Config};
use linecard_api::{Device, Kind, Object, Role, Selector, Spec, VERSION};
use linecard_intent::did_you_mean;

pub(crate) use self::records::OperatorHome;
pub(crate) use self::selector::{is_label_name, is_label_value};

const HEADING: &str = "Cluster";
const PAGE: u32 = 500;
const MAX_NAME: usize = 253;

/// Whether the binary was started under the name by which kubectl finds it.
pub(crate) fn is_kubectl_plugin() -> bool {
    std::env::args_os().next().is_some_and(|own| Path::new(&own).file_stem().is_some_and(|it| it == "kubectl-linecard"))
}

/// Whether the API server takes `text` as the name of an object. Nothing else may become part of a request's path.
pub(crate) fn is_object_name(text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_part = |part: &str| {
        part.starts_with(is_word) && part.ends_with(is_word) && part.chars().all(|c| is_word(c) || c == '-')
    };
    text.len() <= MAX_NAME && text.split('.').all(is_part)
}

#[derive(Clone, Default, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The namespace [default: that of the kubeconfig's context, or on files, default]
    #[arg(short, long)]
    pub(crate) namespace: Option<String>,
    /// Only the Devices with these labels, such as site=ams,role!=spine or 'rack in (a,b)'
    #[arg(short = 'l', long, value_name = "LABELS", value_parser = selector::parse)]
    pub(crate) selector: Option<Selector>,
    /// The context of the kubeconfig [default: its current one]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub(crate) context: Option<String>,
    /// The kubeconfig [default: $KUBECONFIG, or ~/.kube/config]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub(crate) kubeconfig: Option<PathBuf>,
}

impl Args {
    pub(crate) async fn connect(&self) -> anyhow::Result<Cluster> {
        let client = Client::try_from(self.config().await.map_err(|error| anyhow!("cannot find a cluster: {error}"))?)?;
        let namespace = self.namespace.clone().unwrap_or_else(|| client.default_namespace().to_owned());
        ensure!(is_object_name(&namespace), "{namespace:?} cannot be the name of a namespace");
        Ok(Cluster { client, namespace, selector: self.selector.clone().unwrap_or_default() })
    }

    async fn config(&self) -> anyhow::Result<Config> {
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        Ok(match (&self.kubeconfig, &self.context) {
            (Some(file), _) => Config::from_custom_kubeconfig(Kubeconfig::read_from(file)?, &options).await?,
            (None, Some(_)) => Config::from_kubeconfig(&options).await?,
            (None, None) => Config::infer().await?,
        })
    }
}

#[derive(Clone)]
pub(crate) struct Cluster {
    pub(crate) client: Client,
    pub(crate) namespace: String,
    /// Of Devices. Without `-l` it selects them all.
    pub(crate) selector: Selector,
}

pub(crate) fn resource(kind: &Kind) -> ApiResource {
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(kind.group, VERSION, kind.name), kind.plural)
}

/// A Secret or a ConfigMap.
pub(crate) fn core_resource(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk("", "v1", kind))
}

impl Cluster {
    pub(crate) fn within(&self, namespace: &str) -> Self {
        Self { namespace: namespace.to_owned(), ..self.clone() }
    }

    /// Within the namespace, if the kind has one.
    pub(crate) fn api(&self, kind: &Kind) -> Api<DynamicObject> {
        if kind.is_namespaced() {
            Api::namespaced_with(self.client.clone(), &self.namespace, &resource(kind))
        } else {
            Api::all_with(self.client.clone(), &resource(kind))
        }
    }

    pub(crate) async fn get<S: Spec>(&self, kind: &'static Kind, name: &str) -> anyhow::Result<Option<Object<S>>> {
        ensure!(is_object_name(name), "{name:?} cannot be the name of an object");
        let stored = match self.api(kind).get(name).await {
            Err(error) if has_status(&error, 404) => return Ok(None),
            stored => stored.map_err(reworded).with_context(|| format!("cannot read {}/{name}", kind.name))?,
        };
        Ok(Some(Object::from_stored(kind, stored.metadata, &stored.data)?))
    }

    /// The objects of every kind with the role of `S`. An optional kind whose CRD is not installed has none.
    pub(crate) async fn list<S: Spec>(&self) -> anyhow::Result<Vec<Object<S>>> {
        let lists = S::ROLE.kinds().map(async |kind| {
            let stored = list_kind(&self.api(kind), kind).await?.into_iter();
            stored.map(|it| Ok(Object::from_stored(kind, it.metadata, &it.data)?)).collect::<anyhow::Result<Vec<_>>>()
        });
        Ok(futures::future::try_join_all(lists).await?.into_iter().flatten().collect())
    }

    /// The Devices that `-l` selects: those in `names`, or all if that is empty.
    pub(crate) async fn devices(&self, names: &[String]) -> anyhow::Result<Vec<Device>> {
        let mut devices: Vec<Device> = self.list().await?;
        if let Some(name) = names.iter().find(|name| devices.iter().all(|device| device.name() != *name)) {
            let hint = did_you_mean(name, devices.iter().map(Device::name));
            anyhow::bail!("{} {name:?} is not in namespace {:?}{hint}", Role::Device.native().name, self.namespace);
        }
        devices.retain(|it| {
            self.selector.matches(it.labels()) && (names.is_empty() || names.iter().any(|name| name == it.name()))
        });
        Ok(devices)
    }
}

pub(crate) async fn list_kind(api: &Api<DynamicObject>, kind: &Kind) -> anyhow::Result<Vec<DynamicObject>> {
    match list_pages(api, ListParams::default()).await {
        Err(error) if has_status(&error, 404) && kind.is_optional() => Ok(Vec::new()),
        Err(error) if has_status(&error, 404) => Err(anyhow!("the cluster lacks the CRD {}", kind.crd_name())),
        listed => listed.map_err(reworded).with_context(|| format!("cannot list {}", kind.plural)),
    }
}

pub(crate) async fn list_pages(api: &Api<DynamicObject>, params: ListParams) -> kube::Result<Vec<DynamicObject>> {
    let (mut params, mut objects) = (params.limit(PAGE), Vec::new());
    loop {
        let page = api.list(&params).await?;
        objects.extend(page.items);
        match page.metadata.continue_.filter(|token| !token.is_empty()) {
            Some(token) => params = params.continue_token(&token),
            None => return Ok(objects),
        }
    }
}

pub(crate) fn has_status(error: &kube::Error, code: u16) -> bool {
    matches!(error, kube::Error::Api(status) if status.code == code)
}

/// The client's errors repeat their causes, and dump the server's whole answer.
pub(crate) fn reworded(error: kube::Error) -> anyhow::Error {
    match error {
        kube::Error::Api(status) => anyhow!("{}", status.message),
        other => anyhow!("{}", anyhow::Error::from(other).root_cause()),
    }
}
