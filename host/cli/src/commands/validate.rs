//! `linecard validate`

use linecard_intent::ProblemKind;
use linecard_provision::{DayZero, Kits};

use super::Exit;
use crate::console::{self, counted};
use crate::diagnostics::Diagnostics;
use crate::fleet::{Fleet, Needs};
use crate::input;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: input::Args,
    /// Take it that Secrets which are not in the input exist, as in a repository that keeps them elsewhere
    #[arg(long)]
    without_secrets: bool,
    #[command(flatten)]
    numbers: input::Numbers,
}

pub(crate) async fn run(mut args: Args) -> anyhow::Result<Exit> {
    args.input.state = args.numbers.state;
    let fleet = Fleet::load(&args.input, if args.without_secrets { Needs::Nothing } else { Needs::Secrets }).await?;
    let mut diagnostics = Diagnostics::default();
    for place in fleet.unused_layers().into_iter().filter(|_| !fleet.is_narrowed) {
        diagnostics.warning(place, "no config in the input takes anything from it, so its intent was not checked");
    }
    check_day_zero(&fleet, args.without_secrets, &mut diagnostics).await;
    diagnostics.settle()?;
    let configs = fleet.members.iter().map(|member| member.configs.len()).sum();
    console::say(&format!("Valid: {} for {}.", counted(configs, "config"), counted(fleet.members.len(), "device")));
    Ok(Exit::Success)
}

async fn check_day_zero(fleet: &Fleet, without_secrets: bool, diagnostics: &mut Diagnostics) {
    let kits = Kits::default();
    for member in fleet.members.iter().filter(|member| member.device.spec.provisioning.is_some()) {
        let checked = match DayZero::gather(&member.device, member.lineup.transport(), &fleet.inventory) {
            Ok(day_zero) => day_zero.check(&kits, member.lineup.platform()).await,
            Err(problem) if without_secrets && problem.kind == ProblemKind::Unresolved => continue,
            Err(problem) => Err(problem),
        };
        if let Err(problem) = checked {
            diagnostics.error(fleet.place(member, &problem), &problem.message);
        }
    }
}
