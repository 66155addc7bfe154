//! The engine at work on many devices at once: to plan, to apply, or to take snapshots.

mod runner;

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::{FutureExt, StreamExt, stream};
use jiff::Timestamp;
use linecard_engine::{Contact, DeviceSnapshot, Mode, Report, Showing};

use linecard_sandbox::live::Snapshot;

use self::runner::{Runner, Visit};
pub(crate) use crate::briefing::{Access, Options};
use crate::briefing::{Briefing, Task};
use crate::console;
use crate::fleet::{Fleet, Member};
use crate::plan::{Approved, DevicePlan, Found, Setback, Totals, terminal};
use crate::progress::Progress;

/// With `showing`, each plan is one that can be saved.
pub(crate) async fn plan(
    fleet: &mut Fleet,
    options: &Options,
    showing: Option<Showing>,
) -> anyhow::Result<Vec<DevicePlan>> {
    let briefing = Briefing::new(fleet, options, Mode::Plan)?;
    let (tasks, mut plans) = tasks(fleet, &briefing, |member| briefing.has_work_for(member))?;
    let runner = Runner::new(briefing.key.clone(), options.access.concurrency);
    let identities = runner.identify(&tasks).await?;
    let progress = Arc::new(Progress::new("Planning", tasks.len()));
    let runs = tasks.iter().zip(identities).map(|(task, identity)| {
        runner.start(task, &progress, |Visit { engine, job, mut ledger }| async move {
            // A device that rejected the login is not asked twice.
            identity?;
            match showing {
                Some(showing) => engine.review(&job, &mut ledger, showing).await.map(Found::from),
                None => Ok(engine.run(&job, &mut ledger).await.into()),
            }
        })
    });
    for (task, run) in tasks.iter().zip(runs.collect::<Vec<_>>()) {
        plans.push(DevicePlan::of(fleet, task.member, run.await?, Mode::Plan));
    }
    Ok(plans)
}

/// What a plan finds on each device that may be contacted, by name. A device with no config is only logged in to.
pub(crate) async fn reports(fleet: &mut Fleet, options: &Options) -> anyhow::Result<BTreeMap<String, Report>> {
    let briefing = Briefing::new(fleet, options, Mode::Plan)?;
    let (tasks, _) = tasks(fleet, &briefing, |_| true)?;
    let runner = Runner::new(briefing.key.clone(), options.access.concurrency);
    let progress = Arc::new(Progress::new("Reading", tasks.len()));
    let look = |Visit { engine, job, mut ledger }| async move {
        let mut report = engine.run(&job, &mut ledger).await;
        if report.contact == Contact::NotNeeded {
            report.contact = engine.identify(&job, &mut ledger).await;
        }
        report
    };
    let reports = futures::future::try_join_all(tasks.iter().map(|task| runner.start(task, &progress, look))).await?;
    Ok(tasks.iter().map(|task| task.member.name()).zip(reports).collect())
}

/// Prints each device as it is done. With `approved`, a device is written only if that is still its plan.
pub(crate) async fn apply(
    fleet: &mut Fleet,
    options: &Options,
    retry: bool,
    approved: &BTreeMap<String, Approved>,
) -> anyhow::Result<Totals> {
    let mut briefing = Briefing::new(fleet, options, Mode::Apply)?;
    briefing.retry = retry.then(|| Timestamp::now().to_string());
    let (tasks, idle) = tasks(fleet, &briefing, |member| briefing.has_work_for(member))?;
    let runner = Runner::new(briefing.key.clone(), options.access.concurrency);
    let identities = runner.identify(&tasks).await?;
    let progress = Arc::new(Progress::new("Applying", tasks.len()));
    let runs = tasks.iter().zip(identities).map(|(task, identity)| {
        let approved = approved.get(&task.member.name()).cloned();
        runner.start(task, &progress, |Visit { engine, job, mut ledger }| async move {
            identity?;
            if let Some(approved) = approved {
                let review = engine.review(&job, &mut ledger, Showing::Changes).await?;
                approved.check(&Approved::of_review(&job.claims, &review))?;
            }
            Ok::<_, Setback>(Found::from(engine.run(&job, &mut ledger).await))
        })
    });
    let runs: Vec<_> = runs.collect();

    let (mut totals, mut recorded) = (Totals::default(), Ok(()));
    let mut tell = |device: &DevicePlan| {
        terminal::print_device(device);
        device.print_errors();
        totals.add(device);
    };
    idle.iter().for_each(&mut tell);
    for (Task { member, layers, .. }, run) in tasks.into_iter().zip(runs) {
        let found = run.await?;
        if let Some((layers, found)) = layers.zip(found.as_ref().ok()) {
            // Returning now would cut the other devices' runs short.
            recorded = recorded.and(layers.record(&member.resolved, &found.report));
        }
        tell(&DevicePlan::of(fleet, member, found, Mode::Apply));
    }
    console::say(&format!("\n{}", totals.sentence(Mode::Apply)));
    recorded.map(|()| totals)
}

/// Hands each device's snapshot to `keep`, in order. Returns whether every device gave one.
pub(crate) async fn snapshots(
    fleet: &mut Fleet,
    access: Access,
    mut keep: impl AsyncFnMut(&Member, DeviceSnapshot) -> anyhow::Result<()>,
) -> anyhow::Result<bool> {
    let options = Options::plain(access);
    let briefing = Briefing::new(fleet, &options, Mode::Plan)?;
    let (tasks, mut missed) = tasks(fleet, &briefing, |_| true)?;
    let runner = Runner::new(briefing.key.clone(), options.access.concurrency);
    let progress = Arc::new(Progress::new("Reading", tasks.len()));
    let take = |Visit { engine, job, mut ledger }| async move { engine.take_snapshot(&job, &mut ledger).await };
    // Snapshots are large, so only a few are taken ahead of the one that is being kept.
    let started = tasks.iter().map(|task| runner.start(task, &progress, take).map(move |run| (task.member, run)));
    let mut runs = stream::iter(started).buffered(2 * usize::from(options.access.concurrency.get()));
    while let Some((member, run)) = runs.next().await {
        match run? {
            Ok(snapshot) => {
                let unread = snapshot.failures().map(|(family, failure)| format!("{family} cannot be read: {failure}"));
                missed.extend(unread.map(|message| DevicePlan::failed(fleet, member, "metadata.name", message)));
                keep(member, snapshot).await?;
            }
            Err(failure) => missed.push(DevicePlan::of(fleet, member, Err(failure), Mode::Plan)),
        }
    }
    for device in &missed {
        device.print_errors();
        if device.is_paused {
            console::complain(&format!("warning: {}: paused, so not contacted", device.name));
        }
    }
    Ok(missed.iter().all(|device| device.errors.is_empty()))
}

/// What each Device says of its state, by its name. Why one does not is printed.
pub(crate) async fn observe(fleet: &mut Fleet, access: Access) -> anyhow::Result<BTreeMap<String, Snapshot>> {
    let options = Options::plain(access);
    let briefing = Briefing::new(fleet, &options, Mode::Plan)?;
    let (tasks, mut missed) = tasks(fleet, &briefing, |_| true)?;
    let runner = Runner::new(briefing.key.clone(), options.access.concurrency);
    let progress = Arc::new(Progress::new("Asking", tasks.len()));
    let ask = |Visit { engine, job, mut ledger }| async move {
        match engine.identify(&job, &mut ledger).await {
            Contact::Failed(failure) => Err(failure),
            Contact::Reached(_) | Contact::NotNeeded => engine.observe(&job).await,
        }
    };
    let mut answers = BTreeMap::new();
    for (member, run) in tasks.iter().map(|task| (task.member, runner.start(task, &progress, ask))).collect::<Vec<_>>()
    {
        match run.await? {
            Ok(snapshot) => drop(answers.insert(member.device.name().to_owned(), snapshot)),
            Err(failure) => missed.push(DevicePlan::of(fleet, member, Err(failure), Mode::Plan)),
        }
    }
    missed.iter().for_each(DevicePlan::print_errors);
    Ok(answers)
}

/// The tasks for those that are `wanted` and can be contacted, and what there is to say of the rest.
fn tasks<'a>(
    fleet: &'a Fleet,
    briefing: &Briefing,
    wanted: impl Fn(&Member) -> bool,
) -> anyhow::Result<(Vec<Task<'a>>, Vec<DevicePlan>)> {
    let (mut tasks, mut idle) = (Vec::new(), Vec::new());
    for member in fleet.members.iter().filter(|member| wanted(member)) {
        match &member.resolved.login {
            _ if member.device.spec.paused => idle.push(DevicePlan::paused(member)),
            Ok(login) => tasks.push(briefing.task(fleet, member, login.clone())?),
            Err(problem) => idle.push(DevicePlan::failed(fleet, member, "spec.credentialsRef", &problem.message)),
        }
    }
    Ok((tasks, idle))
}
