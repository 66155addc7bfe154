//! Every path in every table, against the index.

use std::collections::BTreeSet;

use linecard_iosxe::MODEL;
use linecard_sdk::netconf::Target;

use crate::bench::{Bench, chosen_families, report};
use crate::model::{Model, child_path};

#[test]
fn every_path_is_current_in_each_release_that_uses_it() {
    let mut problems = BTreeSet::new();
    for model in Model::all() {
        let bench = Bench::new(model);
        for family in chosen_families() {
            let mut reported = BTreeSet::new();
            for target in MODEL.targets(&bench.table(family)).unwrap() {
                let problem = check(&model, &target).err().filter(|_| reported.insert(target.member.clone()));
                problems.extend(problem.map(|problem| format!("{family}.{} on {model}: {problem}", target.member)));
            }
        }
    }
    report(problems);
}

fn check(model: &Model, target: &Target) -> Result<(), String> {
    let (mut path, mut parent_namespace) = (String::new(), "");
    for (namespace, name, keys) in &target.elements {
        path = child_path(&path, parent_namespace, namespace, name);
        parent_namespace = namespace;
        if let Some(definition) = model.definition(&path).filter(|definition| definition.keys() != *keys) {
            return Err(format!("{path} has the keys {:?}, not {keys:?}", definition.keys()));
        }
    }
    model.objection(&path).map_or(Ok(()), |status| Err(format!("{} is {status}", path.replace("Cisco-IOS-XE-", ""))))
}
