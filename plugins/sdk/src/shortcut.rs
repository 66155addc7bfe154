//! Parses only the entries that can differ. In a long list, building values costs more than comparing them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::table::{Table, find};

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// Parses the desired and the observed document, without the independent entries that both spell alike.
pub(crate) fn parse_differing(table: &Table, documents: [&str; 2]) -> serde_json::Result<[Value; 2]> {
    let [desired, observed] = documents;
    if !table.members.iter().any(|node| node.independent) {
        return Ok([serde_json::from_str(desired)?, serde_json::from_str(observed)?]);
    }
    let (desired, mut observed): (Members<'_>, Members<'_>) =
        (serde_json::from_str(desired)?, serde_json::from_str(observed)?);
    let mut parsed = [Map::new(), Map::new()];
    for (name, wanted) in desired {
        let is_independent = find(&table.members, &name).is_some_and(|node| node.independent);
        if let Some(held) = is_independent.then(|| observed.remove(&name)).flatten() {
            let [wanted, held] = differing(serde_json::from_str(wanted.get())?, serde_json::from_str(held.get())?);
            parsed[0].insert(name.clone(), wanted.into_iter().map(str::parse::<Value>).collect::<Result<_, _>>()?);
            parsed[1].insert(name, held.into_iter().map(str::parse::<Value>).collect::<Result<_, _>>()?);
        } else {
            parsed[0].insert(name, wanted.get().parse()?);
        }
    }
    for (name, held) in observed {
        parsed[1].insert(name, held.get().parse()?);
    }
    Ok(parsed.map(Value::from))
}

/// The entries of each list that the other lacks. Lists in the same order need no search.
fn differing<'a>(wanted: Vec<&'a RawValue>, held: Vec<&'a RawValue>) -> [Vec<&'a str>; 2] {
    let unmatched = |list: &[&'a RawValue], other: &[&RawValue]| -> Vec<&'a str> {
        let texts = list.iter().map(|entry| entry.get()).enumerate();
        texts.filter(|(at, text)| other.get(*at).is_none_or(|it| it.get() != *text)).map(|(_, text)| text).collect()
    };
    let mut lists = [unmatched(&wanted, &held), unmatched(&held, &wanted)];
    let [in_wanted, in_held] = lists.each_ref().map(|list| list.iter().copied().collect::<BTreeSet<_>>());
    lists[0].retain(|text| !in_held.contains(text));
    lists[1].retain(|text| !in_wanted.contains(text));
    lists
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::prelude::*;

    #[test]
    fn only_independent_entries_that_are_alike_are_dropped() {
        let rows = || {
            all([list("a", "a[id]", [key("id", int(1, 9))]).independent(), list("b", "b[id]", [key("id", int(1, 9))])])
        };
        let table = Family::new("test", rows).table(&Device::default(), &|_| true);
        let desired = json!({"a": [{"id": 1}, {"id": 2, "x": 1}, {"id": 3}, {"id": 4}], "b": [{"id": 1}]});
        let observed = json!({"a": [{"id": 1}, {"id": 3}, {"id": 2}], "b": [{"id": 1}]});
        let expected = [
            json!({"a": [{"id": 2, "x": 1}, {"id": 4}], "b": [{"id": 1}]}),
            json!({"a": [{"id": 2}], "b": [{"id": 1}]}),
        ];
        assert_eq!(parse_differing(&table, [&desired.to_string(), &observed.to_string()]).unwrap(), expected);
    }
}
