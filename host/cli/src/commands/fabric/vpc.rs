//! `linecard fabric vpc`

use std::net::Ipv4Addr;

use anyhow::{Context, ensure};
use clap::Subcommand;
use kube::api::PostParams;
use linecard_api::fabric::{Cidr, FabricKind};
use linecard_fabric::sample;
use serde_json::{Map, Value, json};

use crate::cluster::{self, is_object_name, reworded};
use crate::{console, output};

const DEFAULT_SUBNET: &str = "default";

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Make a VPC
    Create {
        #[arg(value_parser = object_name)]
        name: String,
        /// A subnet, named default unless you name it. May be repeated
        #[arg(long = "subnet", value_name = "[NAME=]PREFIX", required = true, value_parser = subnet)]
        subnets: Vec<(String, Cidr)>,
        /// Give it no VRF and no gateways
        #[arg(long)]
        bridged: bool,
        /// Pass the DHCP requests of its subnets to this server
        #[arg(long, value_name = "ADDRESS", conflicts_with = "bridged")]
        dhcp_relay: Option<Ipv4Addr>,
        #[command(flatten)]
        destination: Destination,
    },
    /// Put a subnet on a server's Connection
    Attach {
        /// Without a subnet, the one named default
        #[arg(value_name = "VPC[/SUBNET]")]
        subnet: String,
        #[arg(value_parser = object_name)]
        connection: String,
        /// Carry it untagged
        #[arg(long)]
        native: bool,
        #[command(flatten)]
        destination: Destination,
    },
    /// Let two VPCs reach each other
    Peer {
        #[arg(value_name = "VPC", value_parser = object_name)]
        one: String,
        #[arg(value_name = "VPC", value_parser = object_name)]
        other: String,
        #[command(flatten)]
        destination: Destination,
    },
}

#[derive(clap::Args)]
pub(crate) struct Destination {
    /// Print the manifest, and leave the cluster alone
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    cluster: cluster::Args,
}

fn object_name(text: &str) -> anyhow::Result<String> {
    ensure!(is_object_name(text), "{text:?} cannot be the name of an object");
    Ok(text.to_owned())
}

fn subnet(text: &str) -> anyhow::Result<(String, Cidr)> {
    let (name, prefix) = text.split_once('=').unwrap_or((DEFAULT_SUBNET, text));
    Ok((object_name(name)?, Cidr::try_from(prefix.to_owned())?))
}

pub(super) async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Create { name, subnets, bridged, dhcp_relay, destination } => {
            let mut written = Map::new();
            for (name, prefix) in subnets {
                let subnet = match dhcp_relay {
                    Some(relay) => json!({"subnet": prefix, "dhcp": {"relay": relay}}),
                    None => json!({"subnet": prefix}),
                };
                ensure!(written.insert(name.clone(), subnet).is_none(), "two subnets are named {name}");
            }
            let spec = json!({"mode": if bridged { "bridged" } else { "routed" }, "subnets": written});
            destination.create(FabricKind::Vpc, &name, spec).await
        }
        Command::Attach { subnet, connection, native, destination } => {
            let (vpc, subnet) = subnet.split_once('/').unwrap_or((&subnet, DEFAULT_SUBNET));
            let spec = json!({"subnet": format!("{vpc}/{subnet}"), "connection": connection, "nativeVLAN": native});
            destination.create(FabricKind::VpcAttachment, &format!("{vpc}-{subnet}--{connection}"), spec).await
        }
        Command::Peer { one, other, destination } => {
            ensure!(one != other, "a VPC cannot be peered with itself");
            let spec = json!({"permit": [{&one: {}, &other: {}}]});
            destination.create(FabricKind::VpcPeering, &format!("{one}--{other}"), spec).await
        }
    }
}

impl Destination {
    /// An object that exists is never replaced.
    async fn create(self, kind: FabricKind, name: &str, spec: Value) -> anyhow::Result<()> {
        ensure!(self.cluster.selector.is_none(), "-l selects Devices, which has no meaning here");
        let mut manifest = sample::object(kind, &object_name(name)?, spec);
        if let Some(namespace) = &self.cluster.namespace {
            manifest["metadata"]["namespace"] = namespace.as_str().into();
        }
        if self.dry_run {
            console::say(&format!("---\n{}", output::manifest(&manifest)?));
            return Ok(());
        }
        let (api, name) = (self.cluster.connect().await?.api(kind.kind()), format!("{}/{name}", kind.kind().name));
        let created = api.create(&PostParams::default(), &serde_json::from_value(manifest)?).await;
        created.map_err(reworded).with_context(|| format!("cannot create {name}"))?;
        console::say(&format!("{name} created"));
        Ok(())
    }
}
