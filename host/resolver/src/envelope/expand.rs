//! One device's configuration, out of an envelope's layers.

use std::sync::Arc;

use linecard_intent::{Problem, did_you_mean};
use serde_json::Value;

use super::hcl::{self, Fuel, Variables};
use super::merge::{fill, merge, merged};
use super::{Envelope, name_of, shape, text};
use crate::Workstation;
use crate::tree::{Body, Node};

type Outcome<T> = Result<T, Vec<Problem>>;

/// The configuration, and the names that were skipped on the way.
pub(super) fn configuration(
    envelope: &Envelope,
    device: &str,
    workstation: Option<&dyn Workstation>,
) -> Outcome<(Node, Vec<Problem>)> {
    let root = &envelope.root;
    let entry = entry(envelope, device)?;
    let mut expander = Expander { root, workstation, fuel: Fuel::default(), skipped: Vec::new() };
    let tiers = [root.get("global").into_iter().collect(), expander.groups(device, entry), entry.into_iter().collect()];

    let mut variables = Variables::from([("GLOBAL".to_owned(), Arc::clone(&envelope.global))]);
    variables.extend(tiers.iter().flatten().flat_map(|holder| variables_of(holder)));

    let mut configuration = Node::empty(&root.spot);
    let [global, groups, own] = &tiers;
    for (tier, own_variables_win) in [(global, false), (groups, true), (own, false)] {
        for layer in expander.layers(tier, &variables, own_variables_win)? {
            merge(&mut configuration, layer);
        }
    }
    let mut configuration = expander.interpolated(configuration, &variables)?;
    if let Some(defaults) = envelope.defaults.as_ref().and_then(|defaults| defaults.get("configuration")) {
        fill(&mut configuration, defaults);
    }
    let interfaces = configuration.members_mut().and_then(|members| members.get_mut("interfaces")?.members_mut());
    for list in interfaces.into_iter().flat_map(|lists| lists.values_mut()) {
        expander.apply_interface_groups(list, &variables)?;
    }
    Ok((configuration, expander.skipped))
}

/// None for an envelope that lists no devices, and so holds for whichever is asked for.
fn entry<'a>(envelope: &'a Envelope, device: &str) -> Outcome<Option<&'a Node>> {
    let Some(list) = envelope.root.get("devices") else { return Ok(None) };
    match envelope.root.items_of("devices").iter().find(|entry| name_of(entry).as_deref() == Some(device)) {
        Some(entry) if envelope.is_managed(entry) => Ok(Some(entry)),
        Some(entry) => Err(vec![entry.spot.invalid(format!("device {device:?} is marked as not managed"))]),
        None => Err(vec![list.spot.unresolved(format!("no device here is named {device:?}"))]),
    }
}

fn variables_of(holder: &Node) -> impl Iterator<Item = (String, Arc<Value>)> {
    let variables = holder.get("variables").and_then(Node::members).into_iter().flatten();
    variables.map(|(name, value)| (name.clone(), Arc::new(value.to_value())))
}

struct Expander<'a> {
    root: &'a Node,
    workstation: Option<&'a dyn Workstation>,
    fuel: Fuel,
    skipped: Vec<Problem>,
}

impl<'a> Expander<'a> {
    /// In the order of the envelope's list, whichever side names the other.
    fn groups(&mut self, device: &str, entry: Option<&Node>) -> Vec<&'a Node> {
        let joined = entry.map(|entry| self.look_up(entry, "device_groups")).unwrap_or_default();
        let joined: Vec<_> = joined.into_iter().map(name_of).collect();
        let names_device =
            |group: &Node| group.items_of("devices").iter().any(|it| text(it).as_deref() == Some(device));
        let groups = self.root.items_of("device_groups").iter();
        let (own, others): (Vec<_>, Vec<_>) = groups.partition(|it| joined.contains(&name_of(it)) || names_device(it));
        // A member that is no device may be this one, misspelt.
        for group in others.into_iter().filter(|_| entry.is_some()) {
            self.look_up(group, "devices");
        }
        own
    }

    /// The entries of the envelope's `list` that the holder's own `list` names.
    fn look_up(&mut self, holder: &Node, list: &str) -> Vec<&'a Node> {
        let defined = self.root.items_of(list);
        let mut found = Vec::new();
        for reference in holder.items_of(list) {
            let name = text(reference).unwrap_or_default();
            if let Some(entry) = defined.iter().find(|entry| name_of(entry).as_ref() == Some(&name)) {
                found.push(entry);
                continue;
            }
            let known: Vec<_> = defined.iter().filter_map(name_of).collect();
            let hint = did_you_mean(&name, known.iter().map(String::as_str));
            let message = format!("{name:?} is not in {list}, so it is skipped and nothing is pruned{hint}");
            self.skipped.push(reference.spot.unresolved(message));
        }
        found
    }

    /// All file templates of a tier, then all its model templates, then its own configuration.
    fn layers(&mut self, tier: &[&Node], variables: &Variables, own_variables_win: bool) -> Outcome<Vec<Node>> {
        let (mut files, mut models) = (Vec::new(), Vec::new());
        for holder in tier {
            let mut variables = variables.clone();
            if own_variables_win {
                variables.extend(variables_of(holder));
            }
            for template in self.look_up(holder, "templates") {
                let name = name_of(template).unwrap_or_default();
                let fault = |cause: &str| vec![template.spot.invalid(format!("template {name:?}: {cause}"))];
                match (
                    template.get("type").and_then(text).as_deref(),
                    template.get("file"),
                    template.get("configuration"),
                ) {
                    (Some("cli"), ..) => return Err(fault(shape::NO_CLI)),
                    (Some("file") | None, Some(file), None) => files.extend(self.file(&name, file, &variables)?),
                    (Some("model") | None, None, Some(model)) => {
                        models.push(self.interpolated(model.clone(), &variables)?)
                    }
                    _ => return Err(fault("expected type file with a file, or type model with a configuration")),
                }
            }
        }
        let written = tier.iter().filter_map(|holder| holder.get("configuration").cloned());
        Ok(files.into_iter().chain(models).chain(written).collect())
    }

    fn file(&mut self, template: &str, file: &Node, variables: &Variables) -> Outcome<Option<Node>> {
        let path = text(file).unwrap_or_default();
        let Some(workstation) = self.workstation else {
            let message = format!("template {template:?}: file templates work only in the CLI; use type model");
            return Err(vec![file.spot.invalid(message)]);
        };
        let source = workstation.file(&path, &file.spot).map_err(|message| vec![file.spot.unresolved(message)])?;
        if source.trim().is_empty() {
            return Err(vec![file.spot.invalid(format!("{path} is empty"))]);
        }
        match hcl::render(&source, variables, &mut self.fuel) {
            Ok(Value::Null) => Ok(None),
            Ok(rendered @ Value::Object(_)) => Ok(Some(Node::computed(&rendered, &file.spot))),
            Ok(_) => Err(vec![file.spot.invalid(format!("{path} does not render to a map"))]),
            Err(error) => Err(vec![file.spot.invalid(format!("{path}: {error}"))]),
        }
    }

    fn interpolated(&mut self, mut node: Node, variables: &Variables) -> Outcome<Node> {
        node.rewrite(&mut |value, spot| {
            let source = value.as_str().filter(|text| text.contains("${"));
            let value = source.map(|source| hcl::interpolate(source, variables, &mut self.fuel));
            value.transpose().map_err(|error| spot.invalid(error.message))
        })?;
        Ok(node)
    }

    fn apply_interface_groups(&mut self, list: &mut Node, variables: &Variables) -> Outcome<()> {
        let Body::List(items) = &mut list.body else { return Ok(()) };
        for item in items {
            if let Some(inner) = item.members_mut().and_then(|members| members.get_mut("subinterfaces")) {
                self.apply_interface_groups(inner, variables)?;
            }
            // Anything but a list stays, to be refused as a member that no family has.
            if !matches!(item.get("interface_groups"), Some(Node { body: Body::List(_), .. })) {
                continue;
            }
            let mut base = Node::empty(&item.spot);
            for settings in self.look_up(item, "interface_groups").iter().filter_map(|it| it.get("configuration")) {
                merge(&mut base, self.interpolated(settings.clone(), variables)?);
            }
            item.members_mut().and_then(|members| members.remove("interface_groups"));
            *item = merged(base, item.clone());
        }
        Ok(())
    }
}
