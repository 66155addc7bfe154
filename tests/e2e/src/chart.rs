//! The Helm chart, as the real helm renders it.

use std::process::Command;

use linecard_test_support::{repo_root, tool};
use serde_json::Value;

use crate::{Manifest, Outcome};

/// `values` are as for `--set`.
pub fn render(release: &str, namespace: &str, values: &[&str]) -> Outcome {
    let mut helm = Command::new(tool("helm"));
    helm.args(["template", release, "--namespace", namespace]).arg(repo_root().join("deploy/chart"));
    helm.args(values.iter().flat_map(|value| ["--set", value])).output().expect("helm starts").into()
}

/// What the first Deployment gives `linecard`, but with each of `own` in place of its flag, and on loopback.
pub fn arguments(rendered: &str, own: &[&str]) -> Vec<String> {
    let deployment = Manifest::all_in(rendered).into_iter().find(|it| it.0["kind"] == "Deployment");
    let container = &deployment.expect("the chart has a Deployment").0["spec"]["template"]["spec"]["containers"][0];
    let given = container["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let flag = |argument: &str| argument.split('=').next().map(str::to_owned);
    let kept = given.filter(|it| own.iter().all(|own| flag(own) != flag(it)));
    let on_loopback =
        |it: &str| it.split_once("0.0.0.0:").map_or(it.to_owned(), |(flag, _)| format!("{flag}127.0.0.1:0"));
    kept.map(on_loopback).chain(own.iter().map(|it| (*it).to_owned())).collect()
}
