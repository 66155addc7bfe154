//! `linecard dhcp`

use anyhow::{Context as _, bail};
use linecard_provision::{Host, Kits, ServerUrl, dhcp};

use super::Exit;
use crate::console;
use crate::providers::{self, Providers};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The DHCP server to write for
    server: Dialect,
    /// Where switches reach the operator's --provision-listen
    #[arg(long)]
    url: ServerUrl,
    /// Where they reach its --tftp-listen, on port 69 [default: the host of --url]
    #[arg(long, value_name = "HOST")]
    tftp: Option<Host>,
    /// Only this platform. It may be repeated [default: all that can boot blank]
    #[arg(long = "platform", value_name = "NAME")]
    platforms: Vec<String>,
    #[command(flatten)]
    providers: providers::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Dialect {
    Dnsmasq,
    Kea,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let mut providers = Providers::new(&args.providers).await?;
    let (server, kits) = (args.url.server(args.tftp.as_ref(), None), Kits::default());
    let wants_all = args.platforms.is_empty();
    let mut platforms = if wants_all { providers.platforms() } else { args.platforms };
    platforms.sort();
    platforms.dedup();

    let mut offers = Vec::new();
    for platform in platforms {
        let Some(lineup) = providers.lineup(&platform).await? else { bail!(providers.unknown(&platform)) };
        let provider = lineup.platform();
        if provider.component().exports().bootstrap || !wants_all {
            let kit = kits.of(provider, &server).await.with_context(|| format!("platform {platform}"))?;
            offers.extend(kit.offers.iter().cloned());
        }
    }
    console::say(&match args.server {
        Dialect::Dnsmasq => dhcp::dnsmasq(&offers),
        Dialect::Kea => dhcp::kea(&offers),
    });
    Ok(Exit::Success)
}
