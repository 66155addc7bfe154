use linecard_sdk::bindings::gnmi::{Edit, Query};
use linecard_sdk::{Error, Value};
use proptest::prelude::*;

use super::query;
use crate::gnmi::Gnmi;
use crate::inputs::{around, like, seeded};

/// Answers with the query.
struct Echo;

impl Gnmi for Echo {
    fn get(&self, query: &Query) -> Result<Value, Error> {
        Ok(format!("{query:?}").into())
    }

    fn set(&self, _: &Edit) -> Result<(), Error> {
        unreachable!()
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn only_one_table_of_a_state_database_is_read(question in around(like("(APPL|STATE|CONFIG)_DB/[A-Z_]{1,5}"))) {
        let oracle = linecard_sdk::kind::matching("(APPL|STATE|COUNTERS)_DB/[A-Za-z0-9_]+", "APPL_DB/A");
        let answer = query(&Echo, &question).ok();
        assert_eq!(answer.is_some(), oracle.parse(question.trim()).is_some());
        assert!(answer.is_none_or(|asked| question.trim().split('/').all(|name| asked.contains(name))));
    }
}
