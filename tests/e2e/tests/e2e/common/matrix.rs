//! Every field of the model on every platform: what is refused makes the support matrix, and the rest must converge.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::{env, fs};

use linecard_api::Kind;
use linecard_e2e::{Arista, Cli, Device, config, yaml};
use linecard_intent::common::schema;
use linecard_sdk::http::Host;
use linecard_sdk::lower::{NOT_IMPLEMENTED, Refusal, run};
use linecard_test_support::repo_root;
use serde_json::{Value, json};

use super::{EOS, IOSXE, NXOS, Platform, SONIC, differing};

const EVERYTHING: &str = include_str!("everything.yaml");
const MARKER: &str = "<!-- generated from here on; LINECARD_REWRITE=1 cargo test -p linecard-e2e support_matrix -->";

struct Support {
    /// What is left once all that is refused has been taken out.
    intent: Value,
    /// The fields, by section and then by the reason that is given.
    refused: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
}

impl Support {
    fn of<D: Device>(platform: &Platform<D>) -> Self {
        let mut support = Self { intent: yaml(&platform.with_its_ports(EVERYTHING)), refused: BTreeMap::new() };
        while let Err(refusals) = run(platform.lower, &support.intent, &support.intent) {
            // What waits for something is only the echo of another refusal, if there is one.
            let refusal = refusals.iter().min_by_key(|it| it.awaits).unwrap();
            let steps: Vec<&str> = refusal.common.split('/').skip(1).collect();
            support.note(refusal, "");
            support.take_out(&steps);
        }
        support
    }

    fn note(&mut self, refusal: &Refusal, suffix: &str) {
        let names: Vec<&str> = refusal.common.split('/').skip(1).filter(|it| it.parse::<usize>().is_err()).collect();
        let fields = self.refused.entry(names[0].into()).or_default().entry(refusal.message.clone()).or_default();
        let field = names[1..].join(".");
        if !fields.contains(&field) {
            fields.insert(field + suffix);
        }
    }

    /// Also tries every other value of each flag and enumeration that is left, one at a time.
    fn with_every_value<D: Device>(platform: &Platform<D>) -> Self {
        let mut support = Self::of(platform);
        let (usual, mut unlisted) = (run(platform.lower, &support.intent, &support.intent).unwrap().families, vec![]);
        // An interface of another type would need another name.
        let retypes = |pointer: &str| pointer.starts_with("/interfaces/") && pointer.ends_with("/type");
        for (pointer, value) in other_values(schema(), &support.intent, "").into_iter().filter(|it| !retypes(&it.0)) {
            let mut intent = support.intent.clone();
            *intent.pointer_mut(&pointer).unwrap() = value.clone();
            match run(platform.lower, &intent, &intent) {
                // The rest are about fields that no longer go together, and not about this value.
                Err(refusals) => refusals
                    .iter()
                    .filter(|it| it.common == pointer && !it.message.ends_with("the two differ"))
                    .for_each(|it| support.note(it, &format!(": {}", value.to_string().trim_matches('"')))),
                Ok(lowered) => {
                    let changed = lowered.families.as_object().unwrap().iter().filter(|(name, it)| usual[name] != **it);
                    let faults = changed.filter_map(|(name, it)| (platform.normalize)(name, it.clone()).err());
                    unlisted.extend(faults.map(|fault| format!("{pointer}: {value}: {fault:?}")));
                }
            }
        }
        assert_eq!(unlisted, [""; 0], "only a family refuses these, so the matrix would not show them");
        support
    }

    fn verdict(&self, section: &str) -> &'static str {
        let Some(reasons) = self.refused.get(section) else { return "yes" };
        match (self.intent.get(section), reasons.keys().any(|reason| reason.starts_with(NOT_IMPLEMENTED))) {
            (Some(_), false) => "all that it can",
            (Some(_), true) => "in part",
            (None, false) => "cannot",
            (None, true) => "not implemented",
        }
    }

    /// Takes out a field, or the innermost thing around it that can go.
    fn take_out(&mut self, steps: &[&str]) {
        let (last, above) = steps.split_last().unwrap();
        let at = |schema: &'static Value, step: &&str| schema.get("items").unwrap_or(&schema["properties"][step]);
        let required = &above.iter().fold(schema(), at)["required"];
        let is_done = match self.intent.pointer_mut(&above.iter().map(|step| format!("/{step}")).collect::<String>()) {
            Some(Value::Array(items)) if items.len() > 1 => !items.remove(last.parse().unwrap()).is_null(),
            Some(Value::Object(members)) if !required.as_array().is_some_and(|all| all.contains(&json!(last))) => {
                members.remove(*last).is_some()
            }
            _ => false,
        };
        if !is_done {
            self.take_out(above);
        }
    }
}

fn other_values(schema: &Value, value: &Value, pointer: &str) -> Vec<(String, Value)> {
    let below = |schema, value, step: &dyn Display| other_values(schema, value, &format!("{pointer}/{step}"));
    match value {
        Value::Object(members) => {
            members.iter().flat_map(|(name, it)| below(&schema["properties"][name], it, name)).collect()
        }
        Value::Array(items) => items.iter().enumerate().flat_map(|(at, it)| below(&schema["items"], it, &at)).collect(),
        Value::Bool(flag) => vec![(pointer.into(), json!(!flag))],
        _ => {
            let others = schema["enum"].as_array().into_iter().flatten().filter(|it| *it != value);
            others.map(|it| (pointer.into(), it.clone())).collect()
        }
    }
}

fn what_it_takes_converges_and_goes_without_a_trace<D: Device>(platform: &Platform<D>) {
    let switch = (platform.start)("leaf1");
    let (cli, began) = (Cli::with(&switch), (platform.configured)(&switch));
    let common = |intent: &str| config("all", "leaf1", intent).with("model: Common");
    assert!(!cli.put(common(&Support::of(platform).intent.to_string())).converges().contains("planted"));
    cli.put(common("{}")).converges();
    assert_eq!(differing(&began, &(platform.configured)(&switch)), [""; 0]);
}

#[test]
fn on_iosxe() {
    what_it_takes_converges_and_goes_without_a_trace(&IOSXE);
}

#[test]
fn on_nxos() {
    what_it_takes_converges_and_goes_without_a_trace(&NXOS);
}

#[test]
fn on_eos() {
    what_it_takes_converges_and_goes_without_a_trace(&EOS);
}

/// The vendor's `validate` knows no commands, so its generator stands in.
#[test]
fn what_eos_is_told_is_in_the_words_of_aristas_generator() {
    let (switch, provider) = ((EOS.start)("leaf1"), linecard_eos::provider(Host));
    let mut intent = Support::of(&EOS).intent;
    // They are files, and no part of the configuration.
    intent.as_object_mut().unwrap().remove("certificates");
    Cli::with(&switch).put(config("all", "leaf1", &intent.to_string()).with("model: Common")).converges();

    let (lowered, mut structured) = (run(EOS.lower, &intent, &intent).unwrap().families, serde_json::Map::new());
    for family in provider.families.iter().filter(|family| lowered.get(family.name).is_some()) {
        let own = provider.normalize(family.name, lowered[family.name].clone()).unwrap();
        match family.model {
            Some(section) => _ = structured.insert(section.into(), own),
            None => structured.extend(own.as_object().unwrap().clone()),
        }
    }
    Arista::assert_pyavd_renders(&json!([{"intent": structured, "typed": switch.payloads().concat()}]));
}

#[test]
fn on_sonic() {
    what_it_takes_converges_and_goes_without_a_trace(&SONIC);
}

#[test]
fn every_field_of_the_model_is_tried() {
    fn untried(schema: &Value, values: Vec<&Value>, at: &str) -> Vec<String> {
        if values.is_empty() {
            return vec![at.to_owned()];
        }
        if let Some(item) = schema.get("items") {
            return untried(item, values.iter().flat_map(|list| list.as_array().unwrap()).collect(), at);
        }
        let members = schema["properties"].as_object().into_iter().flatten();
        let below = |(name, member)| {
            untried(member, values.iter().filter_map(|it| it.get(name)).collect(), &format!("{at}.{name}"))
        };
        members.flat_map(below).collect()
    }
    assert_eq!(untried(schema(), vec![&yaml(EVERYTHING)], ""), [""; 0]);
}

#[test]
fn the_support_matrix_is_current() {
    let platforms = [
        ("IOS-XE", Support::with_every_value(&IOSXE)),
        ("NX-OS", Support::with_every_value(&NXOS)),
        ("EOS", Support::with_every_value(&EOS)),
        ("SONiC", Support::with_every_value(&SONIC)),
    ];
    let mut summary = "| Kind | IOS-XE | NX-OS | EOS | SONiC |\n|---|---|---|---|---|\n".to_owned();
    let heading = "| Kind | Platform | Fields | Why |\n|---|---|---|---|\n";
    let (mut limits, mut gaps) =
        (format!("## What the platform cannot do\n\n{heading}"), format!("## Not implemented\n\n{heading}"));
    let kinds = Kind::all().filter_map(|kind| Some((kind.name.to_owned(), kind.section()?.name)));
    let kindless = schema()["properties"].as_object().unwrap().iter().filter(|(_, it)| it["x-linecard-kind"].is_null());
    for (kind, section) in
        kinds.chain(kindless.map(|(name, _)| (format!("`{name}` in `model: Common`"), name.as_str())))
    {
        summary += &format!("| {kind} |");
        for (platform, support) in &platforms {
            summary += &format!(" {} |", support.verdict(section));
            for (reason, fields) in support.refused.get(section).into_iter().flatten() {
                let name = |field: &String| if field.is_empty() { "all".to_owned() } else { format!("`{field}`") };
                let fields = fields.iter().map(name).collect::<Vec<_>>().join(", ");
                let (table, why) = match reason.strip_prefix(NOT_IMPLEMENTED) {
                    Some(rest) => (&mut gaps, rest.trim_start_matches(": ")),
                    None => (&mut limits, reason.as_str()),
                };
                *table += &format!("| {kind} | {platform} | {fields} | {why} |\n");
            }
        }
        summary += "\n";
    }
    let file = repo_root().join("docs/support.md");
    let page = fs::read_to_string(&file).unwrap();
    let wanted = format!("{}{MARKER}\n\n{summary}\n{limits}\n{gaps}", page.split("<!-- generated").next().unwrap());
    if env::var_os("LINECARD_REWRITE").is_some() {
        return fs::write(file, wanted).unwrap();
    }
    assert!(page == wanted, "docs/support.md must be written again: run this test with LINECARD_REWRITE=1");
}
