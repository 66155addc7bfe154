//! The model sorted by switch and by VPC, so that rendering a switch costs only what it holds.

use std::collections::{BTreeMap, HashMap};

use crate::Id;
use crate::model::{Attachment, Connection, ExternalAttachment, ExternalPeering, Model, Purpose, Share};

#[derive(Default)]
pub(super) struct Index<'a> {
    pub(super) switches: HashMap<&'a Id, Local<'a>>,
    /// By VPC.
    peers: HashMap<&'a Id, Vec<Peer<'a>>>,
    /// By VPC, and by External.
    exits: HashMap<&'a Id, Vec<&'a ExternalPeering>>,
    /// By VNI, its attachments to leaves that derive their route targets, each with the leaf's AS.
    deriving: HashMap<u32, Vec<(u32, &'a Id)>>,
}

#[derive(Default)]
pub(super) struct Local<'a> {
    pub(super) connections: Vec<&'a Connection>,
    /// By VLAN. Both leaves of an MCLAG domain have those of either, as they share a tunnel address.
    pub(super) attachments: BTreeMap<u32, Vec<&'a Attachment>>,
    pub(super) sessions: Vec<&'a ExternalAttachment>,
}

impl Local<'_> {
    pub(super) fn is_paired(&self) -> bool {
        self.connections.iter().any(|it| matches!(it.purpose, Purpose::Domain(_)))
    }
}

/// One permit of a peering, as seen from one side.
pub(super) struct Peer<'a> {
    pub(super) peering: &'a Id,
    pub(super) own: &'a Share,
    pub(super) theirs: &'a Share,
}

impl<'a> Index<'a> {
    pub(super) fn of(model: &'a Model) -> Self {
        let (mut index, mut partners) = (Self::default(), HashMap::new());
        for connection in model.connections.values() {
            connection.switches().into_iter().for_each(|switch| index.local(&switch.id).connections.push(connection));
            if let Purpose::Domain(domain) = &connection.purpose {
                let [(one, _), (other, _)] = &domain.ends;
                partners.extend([(&one.id, other), (&other.id, one)]);
            }
        }
        for attachment in model.attachments.values() {
            let cabled = attachment.connection.switches();
            let all = cabled.iter().chain(cabled.iter().filter_map(|switch| partners.get(&switch.id)));
            for (id, switch) in all.map(|&switch| (&switch.id, switch)).collect::<BTreeMap<_, _>>() {
                index.local(id).attachments.entry(attachment.subnet.vlan).or_default().push(attachment);
                if switch.derives_route_targets {
                    index.deriving.entry(attachment.subnet.vni).or_default().push((switch.asn, &attachment.id));
                }
            }
        }
        for session in model.external_attachments.values() {
            index.local(&session.terminal.switch.id).sessions.push(session);
        }
        for peering in model.peerings.values() {
            for (own, theirs) in peering.permits.iter().flat_map(|[one, other]| [(one, other), (other, one)]) {
                index.peers.entry(&own.vpc.id).or_default().push(Peer { peering: &peering.id, own, theirs });
            }
        }
        for peering in model.external_peerings.values() {
            for side in [&peering.share.vpc.id, &peering.external.id] {
                index.exits.entry(side).or_default().push(peering);
            }
        }
        index
    }

    fn local(&mut self, switch: &'a Id) -> &mut Local<'a> {
        self.switches.entry(switch).or_default()
    }

    pub(super) fn peers(&self, vpc: &Id) -> &[Peer<'a>] {
        self.peers.get(vpc).map_or(&[], Vec::as_slice)
    }

    pub(super) fn exits(&self, side: &Id) -> &[&'a ExternalPeering] {
        self.exits.get(side).map_or(&[], Vec::as_slice)
    }

    /// The peerings of either kind that a VPC has.
    pub(super) fn peerings(&self, vpc: &Id) -> impl Iterator<Item = &'a Id> {
        self.peers(vpc).iter().map(|it| it.peering).chain(self.exits(vpc).iter().map(|it| &it.id))
    }

    pub(super) fn deriving(&self, vni: u32) -> &[(u32, &'a Id)] {
        self.deriving.get(&vni).map_or(&[], Vec::as_slice)
    }
}
