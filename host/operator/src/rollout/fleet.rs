//! The devices around one policy.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use linecard_api::{Device, DevicePhase, DeviceRollout, DeviceRolloutPhase, ProvisioningPhase, RolloutPolicy, Turn};

use super::policy_of;
use crate::cache::{Key, World};

#[derive(Default)]
pub(super) struct Fleet {
    /// By name.
    pub(super) members: Vec<Member>,
    /// How many it selects that follow an older policy.
    pub(super) ceded: usize,
    /// For each value of the `neverTogether` label, the devices that must not lose a partner now, and why.
    pub(super) frail: BTreeMap<String, Vec<(String, &'static str)>>,
    /// For each value of that label, the members whose last turn went wrong.
    troubled: BTreeMap<String, Vec<Member>>,
    /// An edit is still making its way to the members.
    pub(super) is_astir: bool,
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) device: Arc<Device>,
    /// Its value of the `neverTogether` label.
    pub(super) pair: Option<String>,
}

impl Fleet {
    pub(super) fn of(policy: &RolloutPolicy, world: &World) -> Self {
        let namespace = policy.namespace();
        let others = world.rollouts.within(namespace).filter(|it| it.object.uid() != policy.uid());
        let flights = others.filter_map(|it| it.object.status.as_ref()).flat_map(|status| &status.in_flight);
        let admitted_elsewhere: BTreeSet<&str> = flights.map(|flight| flight.name.as_str()).collect();
        let mut bundles = world.bundles.within(namespace).map(|bundle| &bundle.object);
        let is_astir =
            bundles.any(|it| it.status.as_ref().and_then(|it| it.observed_generation) != it.metadata.generation);

        let mut fleet = Self { is_astir, ..Self::default() };
        for device in world.devices.within(namespace).map(|it| &it.object).filter(|it| !it.is_terminating()) {
            let is_member = policy_of(world, device).is_some_and(|its| its.object.uid() == policy.uid());
            let pair = policy.spec.never_together.as_ref().and_then(|label| device.labels().get(label)).cloned();
            let is_busy_elsewhere = admitted_elsewhere.contains(device.name()) || (!is_member && is_changing(device));
            let frailty = if is_busy_elsewhere { Some("is in another rollout") } else { frailty(device) };
            if let Some((pair, why)) = pair.clone().zip(frailty) {
                fleet.frail.entry(pair).or_default().push((device.name().to_owned(), why));
            }
            if is_member {
                fleet.is_astir |= world.is_unvisited(&Key::of(device));
                fleet.add(Member::new(policy, device, pair));
            } else {
                fleet.ceded += usize::from(policy.spec.selector.matches(device.labels()));
            }
        }
        fleet
    }

    pub(super) fn add(&mut self, member: Member) {
        if let Some(pair) = member.pair.clone().filter(|_| member.turn().is_some_and(|turn| turn.outcome.is_harmful()))
        {
            self.troubled.entry(pair).or_default().push(member.clone());
        }
        self.members.push(member);
    }

    pub(super) fn troubled(&self, pair: &str) -> impl Iterator<Item = &Member> {
        self.troubled.get(pair).into_iter().flatten()
    }
}

fn standing(device: &Device) -> Option<&DeviceRollout> {
    device.status.as_ref()?.rollout.as_ref()
}

fn is_changing(device: &Device) -> bool {
    use DeviceRolloutPhase::{Changing, Failed, Restoring, Soaking};
    standing(device).is_some_and(|it| matches!(it.phase, Changing | Soaking | Restoring | Failed))
}

fn frailty(device: &Device) -> Option<&'static str> {
    let status = device.status.as_ref()?;
    if status.provisioning.as_ref().is_some_and(|it| it.phase != ProvisioningPhase::Running) {
        return Some("awaits its first boot");
    }
    match status.phase {
        DevicePhase::Ready | DevicePhase::Pending => None,
        DevicePhase::Paused => Some("is paused"),
        _ => Some("is out of reach"),
    }
}

impl Member {
    /// What the device says of another policy does not count.
    pub(super) fn new(policy: &RolloutPolicy, device: &Arc<Device>, pair: Option<String>) -> Self {
        let mut device = Arc::clone(device);
        if standing(&device).is_some_and(|it| it.policy_uid != policy.uid()) {
            Arc::make_mut(&mut device).status.iter_mut().for_each(|status| status.rollout = None);
        }
        Self { device, pair }
    }

    pub(super) fn name(&self) -> &str {
        self.device.name()
    }

    pub(super) fn standing(&self) -> Option<&DeviceRollout> {
        standing(&self.device)
    }

    pub(super) fn is(&self, phase: DeviceRolloutPhase) -> bool {
        self.standing().is_some_and(|it| it.phase == phase)
    }

    pub(super) fn turn(&self) -> Option<&Turn> {
        self.standing()?.turn.as_ref()
    }

    pub(super) fn turn_in(&self, rollout: u32) -> Option<&Turn> {
        self.turn().filter(|turn| turn.during.rollout == rollout)
    }
}
