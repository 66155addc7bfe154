//! A device's XML, and the paths that tables give into it.

use std::cell::Cell;

use linecard_sdk::netconf::{Element, Netconf, Reply, Session, escape};
use linecard_sdk::prelude::*;
use linecard_sdk::{Driver, Error};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::inputs::{any_text, around, like, seeded};

/// A namespace, a name and the names of keys.
type Step = (String, String, Vec<String>);

/// The elements that a leaf's path leads through.
fn steps(path: &str) -> Result<Vec<Step>, Error> {
    // A family takes a plain function, which cannot capture the path.
    thread_local!(static PATH: Cell<String> = const { Cell::new(String::new()) });
    PATH.set(path.to_owned());
    let rows = || all([member("id", word(8)), leaf("value", PATH.take(), word(8))]);
    let table = Family::new("test", rows).table(&Device::default(), &|_| true);
    Ok(Netconf::new("top:top", "urn:{}").targets(&table)?.pop().unwrap_or_default().elements)
}

/// A path, and the elements that it names.
fn paths() -> impl Strategy<Value = (String, Vec<Step>)> {
    let key = (like("[a-z]{1,3}"), like(r"\{id\}|[a-z0-9/:=é]{1,4}(\{id\})?"));
    let segment = (like("[a-c]?"), like("[a-z][a-z-]{0,3}"), vec(key, 0..3), like(r"(\[!x\])?!?\*?(/y/\.\.)?"));
    vec(segment, 1..4).prop_map(|segments| {
        let (mut texts, mut namespace) = (Vec::new(), "urn:top".to_owned());
        let mut steps = vec![(namespace.clone(), "top".to_owned(), Vec::new())];
        for (prefix, name, keys, marks) in segments {
            let predicates: String = keys.iter().flat_map(|(key, value)| ["[", key, "=", value, "]"]).collect();
            let colon = if prefix.is_empty() { "" } else { ":" };
            texts.push(format!("{prefix}{colon}{name}{predicates}{marks}"));
            if !prefix.is_empty() {
                namespace = format!("urn:{prefix}");
            }
            steps.push((namespace.clone(), name, keys.into_iter().map(|(key, _)| key).collect()));
        }
        (texts.join("/"), steps)
    })
}

fn replies() -> impl Strategy<Value = String> {
    let name = like("(p:)?[abé]");
    let content = like("[0-9]{0,2}(&lt;|<!--c-->)?").prop_recursive(3, 16, 4, move |inner| {
        let elements = vec((name.clone(), inner), 0..4);
        elements.prop_map(|all| all.iter().flat_map(|(name, inner)| ["<", name, ">", inner, "</", name, ">"]).collect())
    });
    content.prop_map(|content| format!("<data xmlns:p='urn:p'>{content}</data>"))
}

/// Gives one reply to every read.
struct Canned(String);

impl Session for Canned {
    fn get_config(&self, _: &str) -> Result<String, Error> {
        Ok(self.0.clone())
    }

    fn get(&self, _: &str) -> Result<String, Error> {
        unreachable!()
    }

    fn edit_config(&self, _: &str) -> Result<(), Error> {
        unreachable!()
    }

    fn rpc(&self, _: &str) -> Result<String, Error> {
        unreachable!()
    }
}

fn assert_index_agrees_with_a_scan(parent: Element<'_>) {
    for name in ["a", "b", "é"] {
        let scanned = parent.children().filter(|child| child.name() == name);
        let describe = |it: Element<'_>| (it.text().into_owned(), it.children().count());
        assert!(parent.all(name).into_iter().map(describe).eq(scanned.map(describe)));
    }
    parent.children().for_each(assert_index_agrees_with_a_scan);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_text_that_a_leaf_admits_is_read_back_from_xml(written in any_text()) {
        if banner(100).parse(&written).is_some() {
            let mut xml = "<a>".to_owned();
            escape(&written, &mut xml);
            xml += "</a>";
            assert_eq!(Reply::parse(&xml).unwrap().root().text(), written);
        }
    }

    #[test]
    fn children_are_found_by_name_in_the_order_of_the_reply(xml in around(replies())) {
        if let Ok(reply) = Reply::parse(&xml) {
            assert_index_agrees_with_a_scan(reply.root());
        }
    }

    #[test]
    fn members_that_share_a_text_are_read_only_if_all_of_it_fits(text in around(like("[a-é-]{1,4}-[0-9]{1,3}"))) {
        let rows = || all([member("slot", word(32)), leaf("port", "at={slot}-{port}", int(0, 99))]);
        let table = Family::new("test", rows).table(&Device::default(), &|_| true);
        let mut content = String::new();
        escape(&text, &mut content);
        let driver = Netconf::new("top:top", "urn:{}").over(Canned(format!("<data><top xmlns='urn:top'><at>{content}</at></top></data>")));
        if let Ok(mut states) = driver.fetch(&[&table], false) {
            let [slot, port] = ["slot", "port"].map(|name| table.members.iter().find(|it| it.name() == name).unwrap());
            let fitting = text.rmatch_indices('-').find_map(|(at, _)| {
                Some(json!({"slot": slot.parse_device(&text[..at])?, "port": port.parse_device(&text[at + 1..])?}))
            });
            assert_eq!(states.remove(0).unwrap().config, fitting.unwrap_or_else(|| json!({})));
        }
    }

    #[test]
    fn a_path_leads_through_the_elements_that_it_names((path, expected) in paths()) {
        assert_eq!(steps(&path).unwrap(), expected);
    }

    #[test]
    fn any_path_is_read_or_its_row_is_named(path in around(paths().prop_map(|(path, _)| path + "/z"))) {
        match steps(&path) {
            Ok(steps) => assert!(steps.len() <= path.matches('/').count() + 2),
            Err(error) => assert!(matches!(&error, Error::Failed(why) if why.contains("value: ")), "{error:?}"),
        }
    }
}
