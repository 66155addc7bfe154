//! How much of the Network as Code model the families take, and the vendor's own sample configuration.

use std::collections::{BTreeMap, BTreeSet};
use std::env;

use linecard_iosxe::provider;
use linecard_sdk::netconf::Host;
use linecard_sdk::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use crate::bench::{Bench, chosen_families, report};
use crate::model::vendor;

const LEAST_PERCENT: usize = 60;
const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/families/iosxe.md");
const TABLE_HEAD: &str = "| Family | Attributes | Taken | Share |\n|---|---|---|---|\n";

/// For each family, the sections of the model that it stands for, each with its schema.
struct Sections(BTreeMap<String, Vec<(String, Value)>>);

impl Sections {
    fn new() -> Self {
        let sections = |schema: Value| {
            let candidates = schema["properties"].as_object().unwrap().values().chain([&schema]);
            candidates.filter_map(|it| Some((it["x-linecard-model"].as_str()?.to_owned(), it.clone()))).collect()
        };
        let families = provider(Host).describe().families.into_iter();
        Self(families.map(|family| (family.name, sections(family.schema.parse().unwrap()))).collect())
    }

    /// Whether some family takes an attribute such as `vlan.vlans.name`. Several may share a section.
    fn take(&self, attribute: &str) -> bool {
        self.0
            .values()
            .flatten()
            .any(|(section, schema)| below(attribute, section).is_some_and(|rest| has(schema, rest)))
    }
}

fn below<'a>(attribute: &'a str, section: &str) -> Option<&'a str> {
    attribute.strip_prefix(section)?.strip_prefix('.')
}

fn has(schema: &Value, path: &str) -> bool {
    let member = |schema: &'_ Value, name| schema.get("items").unwrap_or(schema)["properties"].get(name).cloned();
    let (name, rest) = path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)));
    member(schema, name).is_some_and(|member| rest.is_none_or(|rest| has(&member, rest)))
}

#[test]
fn each_family_takes_most_of_its_attributes() {
    let Some(vendor) = vendor() else { return };
    let listed = std::fs::read_to_string(vendor.join("model/attribute-paths.txt")).unwrap().replace("[]", "");
    let (sections, mut problems) = (Sections::new(), Vec::new());
    let row =
        |name: &str, total: usize, taken: usize| format!("| {name} | {total} | {taken} | {}% |\n", taken * 100 / total);
    let (mut rows, mut all_own) = (String::new(), BTreeSet::<&str>::new());
    for family in chosen_families() {
        let is_own =
            |attribute: &&str| sections.0[family].iter().any(|(section, _)| below(attribute, section).is_some());
        let (taken, missing): (Vec<&str>, Vec<&str>) = listed.lines().filter(is_own).partition(|it| sections.take(it));
        let total = taken.len() + missing.len();
        let Some(percent) = (taken.len() * 100).checked_div(total) else {
            problems.push(format!("{family} names no section of the model"));
            continue;
        };
        rows += &row(&format!("`{family}`"), total, taken.len());
        all_own.extend(taken.iter().chain(&missing));
        if percent < LEAST_PERCENT {
            problems.push(format!("{family} takes {percent}%, and lacks {}", missing.join(" ")));
        }
    }
    let all_taken = all_own.iter().filter(|it| sections.take(it)).count();
    rows += &row("These sections together", all_own.len(), all_taken);
    rows += &row("The whole model", listed.lines().count(), all_taken);
    println!("{TABLE_HEAD}{rows}");
    report(problems);
    if env::var_os("LINECARD_FAMILIES").is_none() {
        keep_page_current(&rows);
    }
}

/// The family reference states what was measured here.
fn keep_page_current(rows: &str) {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page.split_once(TABLE_HEAD).unwrap();
    let after: String = rest.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
    let wanted = format!("{before}{TABLE_HEAD}{rows}{after}");
    if env::var_os("LINECARD_REWRITE").is_some() {
        return std::fs::write(PAGE, wanted).unwrap();
    }
    assert!(page == wanted, "the coverage in docs/families/iosxe.md is stale: run this test with LINECARD_REWRITE=1");
}

#[test]
fn all_that_the_models_examples_use_is_taken() {
    let Some(vendor) = vendor() else { return };
    let mut used = BTreeSet::new();
    for file in std::fs::read_dir(vendor.join("model/examples")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        YamlLoader::load_from_str(&text).unwrap().iter().for_each(|document| add_attributes(document, None, &mut used));
    }
    assert!(used.contains("vlan.vlans.name"), "{used:?}");
    let sections = Sections::new();
    report(used.into_iter().filter(|attribute| !sections.take(attribute)));
}

/// Collects the leaves below each `configuration`. `path` is absent above one.
fn add_attributes(value: &Yaml, path: Option<&str>, found: &mut BTreeSet<String>) {
    match value {
        Yaml::Array(items) => items.iter().for_each(|item| add_attributes(item, path, found)),
        Yaml::Hash(members) => {
            for (name, member) in members.iter().map(|(name, member)| (name.as_str().unwrap(), member)) {
                let inner = path.map(|path| format!("{path}.{name}")).or((name == "configuration").then(String::new));
                add_attributes(member, inner.as_deref(), found);
            }
        }
        _ => found.extend(path.and_then(|path| path.strip_prefix('.')).map(Into::into)),
    }
}

#[test]
fn the_vendors_sample_configuration_is_read_and_plans_nothing() {
    let Some((vendor, bench)) = vendor().zip(Bench::switch("")) else { return };
    let sample = std::fs::read_to_string(vendor.join("examples/good-all-families.xml")).unwrap();
    bench.datastore().load(&sample[sample.find("<native").unwrap()..sample.rfind("</config>").unwrap()]);
    for family in chosen_families() {
        let state = bench.fetch(family).unwrap().config;
        let goal = bench.want(family, state.clone()).unwrap();
        assert_eq!((&goal.desired, bench.plan(&goal)), (&state, Ok(Vec::new())), "{family}");
        // Planned against an empty device, every check and path of the family sees what was read.
        bench.provider.diff(&bench.device, &goal, &json!({})).unwrap_or_else(|error| panic!("{family}: {error:?}"));
    }
    assert_eq!(bench.fetch("vlan").unwrap().config, json!({"vlans": [{"id": 100, "name": "DATA"}]}));
}
