//! The values of every table, and queries.

use std::cell::RefCell;

use linecard_sdk::Error;
use linecard_sdk::netconf::{Reply, Session};
use linecard_sdk::prelude::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::families;
use crate::inputs::{around, like, seeded};

/// Each distinct text among the tables' samples, with a kind that takes it.
fn samples() -> Vec<(String, Kind)> {
    fn collect(nodes: &[Node], found: &mut std::collections::BTreeMap<String, Kind>) {
        for node in nodes {
            collect(node.members(), found);
            let Some(kind) = node.kind() else { continue };
            found.extend(node.sample_values().iter().filter_map(Value::as_str).map(|it| (it.to_owned(), kind.clone())));
        }
    }
    let mut found = Default::default();
    families::ALL.iter().for_each(|family| collect(&family.table(&Device::default(), &|_| true).members, &mut found));
    found.into_iter().filter(|(text, _)| text.len() < 40).collect()
}

/// Keeps the filter of a `get`, and takes no other request.
#[derive(Default)]
struct Listener(RefCell<Option<String>>);

impl Session for Listener {
    fn get(&self, filter: &str) -> Result<String, Error> {
        self.0.replace(Some(filter.to_owned()));
        Ok("<data/>".to_owned())
    }

    fn get_config(&self, _: &str) -> Result<String, Error> {
        unreachable!()
    }

    fn edit_config(&self, _: &str) -> Result<(), Error> {
        unreachable!()
    }

    fn rpc(&self, _: &str) -> Result<String, Error> {
        unreachable!()
    }
}

#[test]
fn whatever_a_kind_reads_has_one_spelling() {
    let mut runner = proptest::test_runner::TestRunner::new(seeded(20_000));
    let samples = samples();
    let texts =
        select(Vec::from_iter(0..samples.len())).prop_flat_map(|at| (Just(at), around(Just(samples[at].0.clone()))));
    let has_one_spelling = |(at, text): (usize, String)| {
        let kind = &samples[at].1;
        kind.parse(&text).into_iter().for_each(|value| assert_eq!(kind.canonical(&value), Some(value), "{text:?}"));
        Ok(())
    };
    runner.run(&texts, has_one_spelling).unwrap();
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_query_asks_an_operational_model_for_its_path_and_nothing_else(
        question in around(like("(interfaces|vlans|native)(/[a-z-]{1,4}){0,3}"))
    ) {
        let listener = Listener::default();
        let is_answered = crate::state::query(&listener, &question).is_ok();
        let filter = listener.0.take();
        assert_eq!(is_answered, filter.is_some());
        if let Some(filter) = filter {
            let (path, wrapped) = (question.trim().trim_matches('/'), format!("<filter>{filter}</filter>"));
            assert_eq!(Reply::parse(&wrapped).unwrap().root().all(path).len(), 1);
            assert_eq!(filter.matches("</").count(), path.split('/').count());
            assert_eq!((filter.matches("xmlns").count(), filter.matches("-oper\">").count()), (1, 1));
        }
    }
}
