//! `linecard provider test`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, bail, ensure};
use linecard_engine::{Lineup, Login, Provider};
use linecard_intent::did_you_mean;
use linecard_suite::{Check, Example, Recording, Verdict};
use tokio::signal::unix::{SignalKind, signal};

use super::build;
use crate::commands::Exit;
use crate::console::{self, counted};
use crate::fleet::{Fleet, Needs};
use crate::input;
use crate::providers::{self, Named, Providers};

const MOST_REASONS: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder to build, a file, oci://REFERENCE or bundled:NAME
    #[arg(default_value = ".")]
    component: Named,
    /// An example, or a folder of them. May be repeated [default: `examples`, which must cover every family]
    #[arg(short, long = "example", value_name = "PATH", num_args = 1..)]
    examples: Vec<PathBuf>,
    /// Write each example to this Device, and take it off again. Without it, recordings stand in for a device
    #[arg(long, value_name = "NAME", requires = "files")]
    change_device: Option<String>,
    /// Manifests with that Device and its Secret
    #[arg(short = 'f', long = "filename", value_name = "PATH", num_args = 1.., requires = "change_device")]
    files: Vec<PathBuf>,
    /// The Device's namespace
    #[arg(short, long, default_value = "default")]
    namespace: String,
    /// Keep each session beside its example, as NAME.recording.json, with secrets scrubbed
    #[arg(long, requires = "change_device")]
    record: bool,
    #[command(flatten)]
    providers: providers::Args,
}

struct Case {
    file: PathBuf,
    example: Example,
}

enum Target {
    Recordings,
    Device { login: Box<Login>, record: bool },
}

pub(crate) async fn run(mut args: Args) -> anyhow::Result<Exit> {
    let cases = cases(&args)?;
    args.providers.providers.push(build::if_folder(&providers::sandbox()?, args.component.clone()).await?);
    let providers = Providers::new(&args.providers).await?;
    let subject = providers.last_named().context("there is no component to test")?.clone();
    let (lineup, target) = target(&args, providers, &subject).await?;

    let (passed, tried) = try_each(&lineup, &target, &cases).await?;
    let uncovered = if args.examples.is_empty() { uncovered(&subject, &cases) } else { Vec::new() };
    uncovered.iter().for_each(|family| console::say(&format!("FAIL  family {family} has no example")));
    let untried = if tried < cases.len() { format!("; {} not tried", cases.len() - tried) } else { String::new() };
    console::say(&format!("{passed} of {} passed{untried}.", counted(cases.len(), "example")));
    Ok(if passed == cases.len() && uncovered.is_empty() { Exit::Success } else { Exit::Differences })
}

fn cases(args: &Args) -> anyhow::Result<Vec<Case>> {
    let default = match &args.component {
        Named::File(folder) if folder.is_dir() => [folder.join("examples")],
        _ => [PathBuf::from("examples")],
    };
    let mut cases = Vec::new();
    for path in if args.examples.is_empty() { &default[..] } else { &args.examples } {
        let files = yaml_files(path).with_context(|| format!("cannot read the examples in {}", path.display()))?;
        ensure!(!files.is_empty(), "{} holds no examples", path.display());
        for file in files {
            let text = fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
            cases.push(Case { example: Example::parse(&text).with_context(|| file.display().to_string())?, file });
        }
    }
    Ok(cases)
}

fn yaml_files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let files = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<BTreeSet<_>>>()?;
    Ok(files.into_iter().filter(|file| file.extension().is_some_and(|it| it == "yaml" || it == "yml")).collect())
}

async fn target(args: &Args, mut providers: Providers, subject: &Provider) -> anyhow::Result<(Lineup, Target)> {
    let platform = &subject.component().description().platform;
    let Some(name) = &args.change_device else {
        let lineup = providers.lineup(platform).await?.with_context(|| providers.unknown(platform))?;
        return Ok((lineup, Target::Recordings));
    };
    let input = input::Args::new(args.files.clone(), args.namespace.clone());
    let Fleet { members, .. } = Fleet::load_with(providers, &input, Needs::Logins).await?;
    let mut here = members.iter().filter(|member| member.device.namespace() == args.namespace);
    let hint = did_you_mean(name, here.clone().map(|member| member.device.name()));
    let Some(member) = here.find(|member| member.device.name() == name) else {
        bail!("Device {name:?} is not in the input, in namespace {:?}{hint}", args.namespace);
    };
    let spec = &member.device.spec;
    ensure!(spec.platform == *platform, "Device {name:?} is of platform {}, not {platform}", spec.platform);
    let is_held = member.resolved.holds.iter().any(|hold| hold.expires > jiff::Timestamp::now());
    ensure!(!spec.paused && !is_held, "Device {name:?} is paused or has a hold, so it is not to be changed");
    Ok((member.lineup.clone(), Target::Device { login: Box::new(member.resolved.login.clone()?), record: args.record }))
}

/// Returns how many passed, and how many were tried. A signal lets the example in hand be taken off the device.
async fn try_each(lineup: &Lineup, target: &Target, cases: &[Case]) -> anyhow::Result<(usize, usize)> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let (mut passed, mut tried) = (0, 0);
    for case in cases {
        let mut trial = std::pin::pin!(case.try_on(lineup, target));
        let (verdict, stopped) = tokio::select! {
            verdict = &mut trial => (verdict?, false),
            _ = async { tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} } } => {
                console::complain("Stopping once this example has been taken off the device.");
                (trial.await?, true)
            }
        };
        console::say(&case.report(&verdict, target));
        (passed, tried) = (passed + usize::from(verdict.is_pass()), tried + 1);
        if stopped || !verdict.may_go_on() {
            break;
        }
    }
    Ok((passed, tried))
}

fn uncovered<'a>(subject: &'a Provider, cases: &[Case]) -> Vec<&'a String> {
    let covered: BTreeSet<_> = cases.iter().flat_map(|case| case.example.subjects()).collect();
    let families = subject.component().description().families.iter().map(|family| &family.name);
    families.filter(|family| !covered.contains(*family)).collect()
}

impl Case {
    async fn try_on(&self, lineup: &Lineup, target: &Target) -> anyhow::Result<Verdict> {
        let file = self.file.with_extension("recording.json");
        match target {
            Target::Device { login, record: false } => Ok(linecard_suite::run(lineup, login, &self.example).await),
            Target::Device { login, record: true } => {
                let (verdict, recording) = linecard_suite::record(lineup, login, &self.example).await;
                let written = recording.map_or(Ok(()), |recording| fs::write(&file, recording.to_json()));
                written.with_context(|| format!("cannot write {}", file.display())).map(|()| verdict)
            }
            Target::Recordings => {
                let advice =
                    "to use a device, which is changed and put back, add -f FILE --change-device NAME --record";
                let json = fs::read(&file).with_context(|| format!("cannot read {} ({advice})", file.display()))?;
                let recording = Recording::parse(&json).with_context(|| file.display().to_string())?;
                Ok(linecard_suite::replay(lineup, &recording, &self.example).await)
            }
        }
    }

    fn report(&self, verdict: &Verdict, target: &Target) -> String {
        let mut lines = vec![self.file.display().to_string()];
        lines.extend(verdict.passed.iter().map(|check| format!("  ok    {check}")));
        if let Some(flaw) = &verdict.flaw {
            lines.push(format!("  FAIL  {}", flaw.check));
            lines.extend(listed(&flaw.reasons));
            if flaw.check == Check::Replays && matches!(target, Target::Recordings) {
                lines.push("        If the change is meant, record it again.".to_owned());
            }
        }
        if !verdict.not_restored.is_empty() {
            lines.push("  THE DEVICE WAS NOT PUT BACK".to_owned());
            lines.extend(listed(&verdict.not_restored));
        }
        lines.join("\n")
    }
}

fn listed(reasons: &[String]) -> impl Iterator<Item = String> {
    let more = reasons.len().checked_sub(MOST_REASONS).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    reasons.iter().take(MOST_REASONS).cloned().chain(more).map(|reason| format!("        {reason}"))
}
