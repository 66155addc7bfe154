//! `linecard agent`

use anyhow::ensure;
use linecard_operator::agent::{self, Account, Options};

use super::Exit;
use crate::cluster::is_object_name;
use crate::{console, output};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print the account, roles and mailbox that the agent needs, and do not run. Here the namespace defaults to default
    #[arg(long)]
    manifests: bool,
    /// The operator's ServiceAccount, which the manifests let use the mailbox
    #[arg(long, value_name = "NAMESPACE/NAME", default_value = "linecard-system/linecard", value_parser = account, requires = "manifests")]
    operator_account: Account,
    #[command(flatten)]
    options: Options,
}

pub(crate) async fn run(Args { manifests, operator_account, options }: Args) -> anyhow::Result<Exit> {
    for name in [&options.device].into_iter().chain(&options.namespace) {
        ensure!(is_object_name(name), "{name:?} cannot be the name of a Device or a namespace");
    }
    if manifests {
        let all =
            agent::manifests(options.namespace.as_deref().unwrap_or("default"), &options.device, &operator_account);
        console::say(&all.iter().map(output::yaml).collect::<Result<Vec<_>, _>>()?.join("\n---\n"));
    } else {
        agent::run(options, console::colours(&std::io::stderr())).await?;
    }
    Ok(Exit::Success)
}

fn account(text: &str) -> Result<Account, &'static str> {
    let parts = text.split_once('/').filter(|(namespace, name)| is_object_name(namespace) && is_object_name(name));
    parts
        .map(|(namespace, name)| Account { namespace: namespace.into(), name: name.into() })
        .ok_or("expected NAMESPACE/NAME")
}
