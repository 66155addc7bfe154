//! A POST: all of it is applied, or none.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::body::Body;
use super::classes::{Place, Role};
use super::naming::{self, Properties};
use super::object::Object;
use super::platform::Platform;
use super::refusal::Refusal;
use super::{factory, rules, values};

const UNSET: &str = "DME_UNSET_PROPERTY_MARKER";
const STATUSES: [&str; 5] = ["", "created", "modified", "deleted", "replaced"];
/// Attributes that are no properties. The last two are in every reply, and do nothing when sent back.
const METADATA: [&str; 5] = ["dn", "rn", "status", "childAction", "modTs"];

/// The tree after `body` was posted to `dn`, which is the body's own object or its parent.
pub(super) fn post(platform: &Platform, before: &Object, dn: &str, body: &Body) -> Result<Object, Refusal> {
    let table = platform.table;
    platform.class(&body.class)?;
    let mut path = naming::resolve(table, dn).ok_or_else(|| Refusal::malformed(format!("invalid dn {dn}")))?;
    let own = path.pop_if(|(place, _)| place.class == body.class);
    let writer = Writer { platform, before };
    let mut root = before.clone();
    match (path.split_first(), own) {
        _ if table.role(&body.class) == Role::Action => {}
        (None, _) if body.has_status("deleted") => return Err(Refusal::permanent(&body.class)),
        (None, _) => writer.update(&mut root, body, "sys")?,
        (Some((_, ancestors)), own) => {
            let parent_dn = path.iter().map(|(place, values)| place.spell(table, values)).collect::<Vec<_>>().join("/");
            if let Some((place, _)) = own.as_ref().or(path.last()) {
                writer.demand_features(place, dn)?;
            }
            let parent = root.descend_mut(table, ancestors).ok_or_else(|| Refusal::missing_parent(dn))?;
            writer.write_child(parent, body, own.map(|(_, values)| values).unwrap_or_default(), &parent_dn)?;
        }
    }
    factory::furnish(platform, &mut root);
    rules::admit(before, &root)?;
    Ok(root)
}

struct Writer<'a> {
    platform: &'a Platform,
    /// Features count as they were before the request.
    before: &'a Object,
}

impl Writer<'_> {
    /// Returns the child's relative name. `named` holds the naming values that the URL gave.
    fn write_child(&self, parent: &mut Object, body: &Body, named: Properties, dn: &str) -> Result<String, Refusal> {
        let class = self.platform.class(&body.class)?;
        let place = parent.place.child(&body.class).filter(|_| class.role == Role::Config).ok_or_else(|| {
            Refusal::malformed(format!("class {} cannot be configured under {}", body.class, parent.class()))
        })?;
        let named = self.naming_values(place, body, named)?;
        let rn = place.spell(self.platform.table, &named);
        let dn = format!("{dn}/{rn}");
        self.demand_features(place, &dn)?;

        if body.has_status("deleted") {
            if place.permanent {
                return Err(Refusal::permanent(&body.class));
            }
            if !body.children.is_empty() {
                return Err(Refusal::malformed("child (Rn) cannot be added to deleted object"));
            }
            self.set_properties(&mut Object::new(place, named), body, &dn)?;
            parent.children.remove(&rn);
            return Ok(rn);
        }
        let old = parent.children.get(&rn).cloned().filter(|_| !body.has_status("replaced"));
        let mut child = old.as_deref().cloned().unwrap_or_else(|| Object::new(place, named));
        self.update(&mut child, body, &dn)?;
        if place.refuses_merge && old.is_some_and(|old| old.set != child.set) {
            return Err(Refusal::back_end("Duplicate sequence number", &dn));
        }
        parent.children.insert(rn.clone(), Arc::new(child));
        Ok(rn)
    }

    fn update(&self, object: &mut Object, body: &Body, dn: &str) -> Result<(), Refusal> {
        self.set_properties(object, body, dn)?;
        let mut mentioned = BTreeSet::new();
        for child in &body.children {
            if !mentioned.insert(self.write_child(object, child, Properties::new(), dn)?) {
                return Err(Refusal::malformed(format!("child (Rn) of class {} is already attached", child.class)));
            }
        }
        Ok(())
    }

    fn demand_features(&self, place: &Place, dn: &str) -> Result<(), Refusal> {
        match place.features.iter().find(|feature| !self.before.has_feature(feature)) {
            Some(feature) => {
                let name = feature.trim_start_matches("fm").to_lowercase();
                Err(Refusal::back_end(&format!("First enable feature {name}. Commit Failed"), dn))
            }
            None => Ok(()),
        }
    }

    /// From the URL, `dn`, `rn` and the properties themselves, which must all agree.
    fn naming_values(&self, place: &Place, body: &Body, from_url: Properties) -> Result<Properties, Refusal> {
        let class = &body.class;
        let misfit = |name: &str| Refusal::malformed(format!("{name} does not name an object of class {class}"));
        let mut sources = vec![from_url];
        if let Some(rn) = body.attribute("rn").filter(|rn| !rn.is_empty()) {
            sources.push(place.read(rn).ok_or_else(|| misfit(rn))?);
        }
        if let Some(dn) = body.attribute("dn").filter(|dn| !dn.is_empty()) {
            let name = naming::resolve(self.platform.table, dn).and_then(|mut path| path.pop());
            sources.push(name.filter(|(found, _)| *found == place).ok_or_else(|| misfit(dn))?.1);
        }
        let mut named = Properties::new();
        for name in place.naming() {
            let given = sources.iter().chain([&body.attributes]).filter_map(|source| source.get(name));
            let given: BTreeSet<_> = given.map(|value| self.stored(class, name, value)).collect::<Result<_, _>>()?;
            let default = self.platform.property(class, name).and_then(|property| property.default.clone());
            let value = given.first().cloned().or(default).filter(|value| given.len() <= 1 && value != UNSET);
            let fault = || Refusal::malformed(format!("naming property {name} of {class} is missing or ambiguous"));
            named.insert(name.to_owned(), value.ok_or_else(fault)?);
        }
        Ok(named)
    }

    fn set_properties(&self, object: &mut Object, body: &Body, dn: &str) -> Result<(), Refusal> {
        let class = object.class();
        if let Some(status) = body.attribute("status").filter(|all| !all.split(',').all(|it| STATUSES.contains(&it))) {
            return Err(Refusal::malformed(format!("invalid status {status}")));
        }
        for (name, value) in body.attributes.iter().filter(|(name, _)| !METADATA.contains(&name.as_str())) {
            let property = self.platform.property(class, name).ok_or_else(|| Refusal::unknown_property(class, name))?;
            let old = match value.as_str() {
                UNSET => object.set.remove(name),
                _ => object.set.insert(name.clone(), self.stored(class, name, value)?),
            };
            if property.immutable && old.is_some() && old.as_deref() != object.get(name) {
                return Err(Refusal::back_end(&format!("{name} cannot be changed while the instance exists"), dn));
            }
        }
        Ok(())
    }

    fn stored(&self, class: &str, name: &str, value: &str) -> Result<String, Refusal> {
        let property = self.platform.property(class, name).ok_or_else(|| Refusal::unknown_property(class, name))?;
        values::stored(class, name, property, value)
            .ok_or_else(|| Refusal::malformed(format!("property {name} of {class} failed validation for '{value}'")))
    }
}
