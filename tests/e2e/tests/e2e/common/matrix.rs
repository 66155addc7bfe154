//! Every field of the model on every platform: what is refused makes the support matrix, and the rest must converge.

use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

use linecard_api::Kind;
use linecard_e2e::{Cli, Device, config, yaml};
use linecard_intent::common::schema;
use linecard_sdk::lower::{NOT_IMPLEMENTED, run};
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
            let names: Vec<&str> = steps.iter().copied().filter(|step| step.parse::<usize>().is_err()).collect();
            let reasons = support.refused.entry(names[0].into()).or_default();
            reasons.entry(refusal.message.clone()).or_default().insert(names[1..].join("."));
            support.take_out(&steps);
        }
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
        ("IOS-XE", Support::of(&IOSXE)),
        ("NX-OS", Support::of(&NXOS)),
        ("EOS", Support::of(&EOS)),
        ("SONiC", Support::of(&SONIC)),
    ];
    let mut summary = "| Kind | IOS-XE | NX-OS | EOS | SONiC |\n|---|---|---|---|---|\n".to_owned();
    let heading = "| Kind | Platform | Fields | Why |\n|---|---|---|---|\n";
    let (mut limits, mut gaps) =
        (format!("## What the platform cannot do\n\n{heading}"), format!("## Not implemented\n\n{heading}"));
    let kinds = Kind::all().filter_map(|kind| Some((kind.name, kind.section()?.name)));
    for (kind, section) in kinds.chain([("`multichassis` in `model: Common`", "multichassis")]) {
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
