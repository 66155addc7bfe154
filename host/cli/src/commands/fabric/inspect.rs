//! `linecard fabric inspect`

use std::collections::BTreeSet;

use anyhow::bail;
use clap::Subcommand;
use linecard_fabric::model::{ByName, Connection, Model, Purpose, Switch, Vpc};
use linecard_intent::did_you_mean;
use serde_json::{Value, json};

use super::{Source, live};
use crate::commands::Exit;
use crate::fleet::Needs;
use crate::output::{self, Table};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Each switch's numbers and addresses
    Switch(Args),
    /// Each cable, and what it carries
    Connection(Args),
    /// Each subnet's numbers, leaves and peers
    Vpc(Args),
    /// Ask the switches about each planned BGP session. Exits 1 unless all are established
    Bgp(Args),
    /// Ask the switches what LLDP hears on each cable. Exits 1 if one is miscabled
    Lldp(Args),
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only the objects of these names. For bgp and lldp, Switches
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    output: output::Args,
    #[command(flatten)]
    source: Source,
}

/// Rows, as JSON objects that have a member for each column.
pub(super) struct Listing {
    pub(super) columns: &'static [&'static str],
    pub(super) rows: Vec<Value>,
    pub(super) is_amiss: bool,
}

pub(super) async fn run(mut command: Command) -> anyhow::Result<Exit> {
    let needs = if matches!(command, Command::Bgp(_) | Command::Lldp(_)) { Needs::Logins } else { Needs::Nothing };
    let (Command::Switch(args)
    | Command::Connection(args)
    | Command::Vpc(args)
    | Command::Bgp(args)
    | Command::Lldp(args)) = &mut command;
    let (fabric, mut fleet) = args.source.load(needs).await?;
    let (model, output) = (&fabric.plan.model, args.output);
    let listing = match command {
        Command::Switch(args) => switches(&chosen(&model.switches, &args.names)?),
        Command::Connection(args) => connections(model, &chosen(&model.connections, &args.names)?),
        Command::Vpc(args) => vpcs(model, &chosen(&model.vpcs, &args.names)?),
        Command::Bgp(args) => {
            let switches = chosen(&model.switches, &args.names)?;
            live::sessions(
                &fabric.plan,
                &switches,
                &live::ask(&fabric, &switches, &mut fleet, args.source.access).await?,
            )
        }
        Command::Lldp(args) => {
            let switches = chosen(&model.switches, &args.names)?;
            live::cables(model, &switches, &live::ask(&fabric, &switches, &mut fleet, args.source.access).await?)
        }
    };
    output.print(&listing.rows, || listing.table())?;
    Ok(if listing.is_amiss { Exit::Differences } else { Exit::Success })
}

impl Listing {
    fn of(columns: &'static [&'static str], rows: impl Iterator<Item = Value>) -> Self {
        Self { columns, rows: rows.collect(), is_amiss: false }
    }

    fn table(&self) -> Table {
        let mut table = Table::new(self.columns);
        self.rows.iter().for_each(|row| table.row(self.columns.iter().map(|column| cell(&row[column]))));
        table
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Array(items) if !items.is_empty() => items.iter().map(cell).collect::<Vec<_>>().join(","),
        Value::Null | Value::Array(_) => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn chosen<'a, T>(all: &'a ByName<T>, names: &[String]) -> anyhow::Result<Vec<&'a T>> {
    if let Some(unknown) = names.iter().find(|name| !all.contains_key(*name)) {
        bail!("{unknown:?} is not in the fabric{}", did_you_mean(unknown, all.keys().map(String::as_str)));
    }
    Ok(all.iter().filter(|(name, _)| names.is_empty() || names.contains(name)).map(|(_, it)| it.as_ref()).collect())
}

fn switches(switches: &[&Switch]) -> Listing {
    let row = |it: &&Switch| {
        json!({
            "switch": it.id.name, "role": it.role, "device": it.device, "asn": it.asn, "loopback": it.router_id,
            "vtep": it.vtep, "group": it.redundancy.as_ref().map(|it| &it.group), "description": it.description,
        })
    };
    Listing::of(
        &["switch", "role", "device", "asn", "loopback", "vtep", "group", "description"],
        switches.iter().map(row),
    )
}

fn connections(model: &Model, connections: &[&Connection]) -> Listing {
    let mut rows = Vec::new();
    for connection in connections {
        let attached = model.attachments.values().filter(|it| it.connection.id == connection.id);
        let subnets: Vec<_> = attached.map(|it| format!("{}/{}", it.vpc.id.name, it.subnet.name)).collect();
        for (at, cable) in connection.cables.iter().enumerate() {
            let (addresses, channel) = match &connection.purpose {
                Purpose::Fabric(addresses) => (addresses.get(at).map(|ends| ends.map(|it| it.to_string())), None),
                Purpose::Server { bundle, .. } => (None, bundle.map(|it| it.channel)),
                Purpose::Domain(domain) if at < domain.peer_links => (None, Some(domain.peer_channel)),
                Purpose::Domain(domain) => (None, Some(domain.session_channel)),
                Purpose::External => (None, None),
            };
            rows.push(json!({
                "connection": connection.id.name, "type": connection.type_name(), "port": cable.near.as_port(),
                "to": cable.across(&cable.near), "addresses": addresses, "channel": channel, "subnets": subnets,
            }));
        }
    }
    Listing::of(&["connection", "type", "port", "to", "addresses", "channel", "subnets"], rows.into_iter())
}

fn vpcs(model: &Model, vpcs: &[&Vpc]) -> Listing {
    let mut rows = Vec::new();
    for (vpc, subnet) in vpcs.iter().flat_map(|vpc| vpc.subnets.values().map(move |subnet| (vpc, subnet))) {
        let attached = model.attachments.values().filter(|it| it.subnet.vni == subnet.vni);
        let leaves = attached.flat_map(|it| it.connection.switches()).map(|switch| &switch.id.name);
        let permits = model.peerings.values().flat_map(|it| &it.permits).flat_map(|[a, b]| [(a, b), (b, a)]);
        let peers = permits.filter(|(own, _)| own.has(subnet)).map(|(_, theirs)| &theirs.vpc.id.name);
        let outside = model.external_peerings.values().filter(|it| it.share.has(subnet)).map(|it| &it.external.id.name);
        rows.push(json!({
            "vpc": vpc.id.name, "subnet": subnet.name, "prefix": subnet.prefix.to_string(),
            "gateway": subnet.gateway.map(|it| it.addr()), "vlan": subnet.vlan, "vni": subnet.vni,
            "l3vni": vpc.vrf.as_ref().map(|it| it.vni), "leaves": leaves.collect::<BTreeSet<_>>(),
            "peers": peers.chain(outside).collect::<BTreeSet<_>>(),
        }));
    }
    Listing::of(&["vpc", "subnet", "prefix", "gateway", "vlan", "vni", "l3vni", "leaves", "peers"], rows.into_iter())
}
