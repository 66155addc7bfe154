//! From the model to the common intent of each switch.

mod border;
mod filters;
mod index;
mod overlay;
mod ports;
mod underlay;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use linecard_api::Document;
use linecard_api::fabric::FabricSpec;
use linecard_intent::{Claim, Field, Layer, Origin, Rank, Segment};
use serde_json::{Map, Value, json};

use self::index::{Index, Local};
use crate::Id;
use crate::model::{Model, Switch};

pub(crate) const VXLAN_OVERHEAD: u32 = 50;
const INLINE: &str = "spec.source.inline";
const ROUTER_LOOPBACK: &str = "Loopback0";
const VTEP_LOOPBACK: &str = "Loopback1";

/// All that the fabric asks of one switch.
pub struct SwitchIntent {
    pub switch: Arc<Switch>,
    /// In the common model.
    pub document: Document,
    /// For each entry of each section, the objects that asked for it, the most direct first.
    askers: BTreeMap<&'static str, Vec<Vec<Id>>>,
}

impl SwitchIntent {
    /// For its provider to check.
    pub fn claim(&self) -> Claim {
        let object = self.switch.id.object_name();
        let origin = Origin { object: object.clone(), rank: Rank::Config, field: Field::dotted(INLINE) };
        let claim = Claim::native(object, String::new(), vec![Layer { origin, families: self.document.0.clone() }]);
        Claim { model: linecard_intent::Model::Common, families: BTreeMap::new(), ..claim }
    }

    /// What a field of its config is, and the objects that asked for that.
    pub(crate) fn behind(&self, field: &Field) -> (String, Vec<&Id>) {
        let inside = field.0.strip_prefix(&Field::dotted(INLINE).0[..]).unwrap_or_default();
        let (section, at, rest) = match inside {
            [Segment::Member(section), Segment::Index(at), rest @ ..] => (section, *at, rest),
            [Segment::Member(section), rest @ ..] => (section, 0, rest),
            _ => return ("its intent".to_owned(), vec![&self.switch.id]),
        };
        let entry = self.document.get(section.as_str()).and_then(|entries| entries.get(at));
        let key = ["name", "vni", "id", "address", "vrf"].into_iter().find_map(|key| entry?.get(key));
        let key = key.map(|key| format!("[{}]", key.to_string().trim_matches('"'))).unwrap_or_default();
        let what = Field(vec![Segment::Member(format!("{section}{key}").into())]).extended(rest.iter().cloned());
        let askers = self.askers.get(section.as_str()).and_then(|entries| entries.get(at));
        (what.to_string(), askers.into_iter().flatten().chain([&self.switch.id]).collect())
    }

    pub(crate) fn askers(&self) -> BTreeSet<&Id> {
        self.askers.values().flatten().flatten().chain([&self.switch.id]).collect()
    }
}

pub(crate) fn switches(model: &Model) -> BTreeMap<String, SwitchIntent> {
    let index = Index::of(model);
    let nothing = Local::default();
    let render = |(name, switch): (&String, &Arc<Switch>)| {
        let local = index.switches.get(&switch.id).unwrap_or(&nothing);
        let mut sheet = Sheet { fabric: &model.fabric, switch, document: Map::new(), askers: BTreeMap::new() };
        sheet.underlay(local);
        sheet.ports(local);
        sheet.overlay(local, &index);
        sheet.border(local, &index);
        (
            name.clone(),
            SwitchIntent { switch: switch.clone(), document: Document(sheet.document), askers: sheet.askers },
        )
    };
    model.switches.iter().map(render).collect()
}

/// One switch's intent, as it is being written.
struct Sheet<'a> {
    fabric: &'a FabricSpec,
    switch: &'a Switch,
    document: Map<String, Value>,
    askers: BTreeMap<&'static str, Vec<Vec<Id>>>,
}

impl Sheet<'_> {
    /// Adds an entry to a list. A null in it stands for a field that is left out.
    fn push(&mut self, section: &'static str, askers: &[&Id], entry: Value) {
        if let Value::Array(entries) = self.document.entry(section).or_insert_with(|| json!([])) {
            entries.push(without_nulls(entry));
        }
        self.note(section, askers);
    }

    fn set(&mut self, section: &'static str, askers: &[&Id], content: Value) {
        self.document.insert(section.to_owned(), without_nulls(content));
        self.note(section, askers);
    }

    fn note(&mut self, section: &'static str, askers: &[&Id]) {
        self.askers.entry(section).or_default().push(askers.iter().copied().cloned().collect());
    }

    /// An interface that is up, with the members of `settings`.
    fn interface(&mut self, askers: &[&Id], (form, name): (&str, &str), mut settings: Value) {
        if let Some(members) = settings.as_object_mut() {
            members.extend(
                [("name", name), ("type", form), ("adminState", "Up")].map(|(key, it)| (key.into(), it.into())),
            );
        }
        self.push("interfaces", askers, settings);
    }

    fn routed_vlan(&mut self, askers: &[&Id], vlan: u32, mut settings: Value) {
        settings.as_object_mut().map(|members| members.insert("vlan".into(), vlan.into()));
        self.interface(askers, ("RoutedVLAN", &vlan_interface(vlan)), settings);
    }
}

fn vlan_interface(vlan: u32) -> String {
    format!("Vlan{vlan}")
}

/// Gives each entry its place in an ordered list.
fn in_sequence(entries: impl IntoIterator<Item = Value>) -> Value {
    let numbered = |(place, mut entry): (u32, Value)| {
        entry.as_object_mut().map(|members| members.insert("sequence".into(), (place * 10).into()));
        entry
    };
    (1..).zip(entries).map(numbered).collect()
}

fn without_nulls(mut value: Value) -> Value {
    fn prune(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(prune),
            Value::Object(members) => members.retain(|_, member| {
                prune(member);
                !member.is_null()
            }),
            _ => {}
        }
    }
    prune(&mut value);
    value
}
