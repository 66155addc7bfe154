//! Keeps one config for each Device that a bundle selects.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use jiff::Timestamp;
use linecard_api::{ConfigBundle, DeviceConfig, Phase};

use crate::cache::{Key, World};
use crate::cluster::Cluster;
use crate::owned::{self, Step};
use crate::queue::Next;
use crate::status::bundle::{self as status, Member};

const WRITES_AT_ONCE: usize = 8;
/// Nothing tells a bundle when a name that was taken comes free.
const RETRY_WHILE_BARRED: Duration = Duration::from_secs(15);

pub(crate) async fn reconcile(cluster: Cluster, key: Key) -> Next {
    let Some(stored) = cluster.cache.read().bundles.get(&key) else { return Ok(None) };
    let bundle = &stored.object;
    // Its configs are the garbage collector's, which may have been told to orphan them.
    if bundle.is_terminating() {
        return Ok(None);
    }
    if let Some(problem) = &stored.fault {
        return cluster.set_status(bundle, &status::unreadable(bundle, problem, Timestamp::now())).await.map(|()| None);
    }

    let Family { wanted, unwanted } = Family::of(bundle, &cluster.cache.read());
    let steps: Vec<_> = wanted.into_iter().map(|child| settle(&cluster, bundle, child)).collect();
    let members: Vec<Member> = stream::iter(steps).buffered(WRITES_AT_ONCE).collect().await;
    for config in unwanted {
        cluster.delete(&config).await?;
    }
    cluster.set_status(bundle, &status::totals(bundle, &members, Timestamp::now())).await?;
    Ok(members.iter().any(|member| matches!(member, Member::Barred(_))).then_some(RETRY_WHILE_BARRED))
}

struct Child {
    wanted: DeviceConfig,
    existing: Option<Arc<DeviceConfig>>,
}

struct Family {
    wanted: Vec<Child>,
    unwanted: Vec<Arc<DeviceConfig>>,
}

impl Family {
    fn of(bundle: &ConfigBundle, world: &World) -> Self {
        let devices = world.devices.within(bundle.namespace()).filter(|device| !device.object.is_terminating());
        let wanted: Vec<Child> = devices
            .filter_map(|device| linecard_resolver::bundle_child(bundle, &device.object))
            .map(|wanted| Child { existing: world.configs.get(&Key::of(&wanted)).map(|it| it.object.clone()), wanted })
            .collect();
        let names: BTreeSet<&str> = wanted.iter().map(|child| child.wanted.name()).collect();
        let configs = world.configs.within(bundle.namespace()).map(|config| &config.object);
        let unwanted =
            configs.filter(|it| it.is_controlled_by(bundle) && !it.is_terminating() && !names.contains(it.name()));
        Self { unwanted: unwanted.cloned().collect(), wanted }
    }
}

async fn settle(cluster: &Cluster, bundle: &ConfigBundle, Child { wanted, existing }: Child) -> Member {
    let step = owned::step(bundle, &wanted, existing.as_deref());
    match (cluster.take(&step, &wanted).await, step, existing) {
        (Err(error), ..) if !error.is_race() => Member::Barred(error.to_string()),
        (_, Step::Taken, _) => Member::Barred(owned::taken(&wanted)),
        (_, Step::Keep, Some(existing)) => Member::with(&existing),
        _ => Member::In(Phase::Pending),
    }
}
