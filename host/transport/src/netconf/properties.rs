//! Hellos, replies and fragments, against a parser that builds the whole tree.

use linecard_test_support::inputs::{around, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use quick_xml::escape::escape;
use roxmltree::{Document, Node};

use super::hello::Hello;
use super::reply::{self, Expect};
use super::{BASE_NAMESPACE, MAX_ATTRIBUTES, MAX_DEPTH, check_fragment, request, xml};
use crate::Error;

/// Text with one of the ways to write it.
fn texts() -> impl Strategy<Value = (String, String)> {
    (like("[a-z<&é][a-z:?=<>&'\" 😀]{0,8}[0-9]"), 0..4).prop_map(|(text, form)| {
        let written = match form {
            0 => escape(&text).into_owned(),
            1 => format!("<![CDATA[{text}]]>"),
            2 => text.chars().map(|c| format!("&#x{:x};", u32::from(c))).collect(),
            _ => format!("\n  <!-- <a> -->{}\n", escape(&text)),
        };
        (text, written)
    })
}

/// Elements that bear the names of the envelope's own.
fn elements() -> impl Strategy<Value = String> {
    let name = like("(nc:)?(a|é|data|ok|rpc-error)");
    let attributes = like(r#"( b="[a>/']{0,2}")?( xmlns="urn:x")?"#);
    let leaf = (name.clone(), texts()).prop_map(|(name, (_, text))| format!("<{name}>{text}</{name}>"));
    leaf.prop_recursive(3, 8, 3, move |inner| {
        (name.clone(), attributes.clone(), vec(inner, 0..3)).prop_map(|(name, attributes, inner)| match &inner[..] {
            [] => format!("<{name}{attributes}/>"),
            _ => format!("<{name}{attributes}>{}</{name}>", inner.concat()),
        })
    })
}

fn hello(capabilities: &[(String, String)]) -> String {
    let listed: String = capabilities.iter().flat_map(|(_, it)| ["<capability>", it, "</capability>"]).collect();
    format!(r#"<?xml version="1.0"?><hello xmlns="{BASE_NAMESPACE}"><capabilities>{listed}</capabilities></hello>"#)
}

fn rpc_reply(content: &str) -> String {
    format!(r#"<rpc-reply message-id="7" xmlns="{BASE_NAMESPACE}" xmlns:nc='urn:"n"'>{content}</rpc-reply>"#)
}

fn data_replies() -> impl Strategy<Value = String> {
    (like("\u{feff}?"), elements()).prop_map(|(mark, data)| mark + &rpc_reply(&format!("<data>{data}</data>")))
}

/// The full name and the text of each node.
fn contents(node: Node<'_, '_>) -> Vec<String> {
    node.descendants().map(|it| format!("{:?} {:?}", it.tag_name(), it.text())).collect()
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_hello_gives_its_capabilities_however_they_are_written(capabilities in vec(texts(), 0..5)) {
        let expected: Vec<_> = capabilities.iter().map(|(text, _)| text.clone()).collect();
        assert_eq!(Hello::parse(&hello(&capabilities)).unwrap().capabilities, expected);
    }

    #[test]
    fn a_hello_gives_no_more_than_it_lists(text in around(vec(texts(), 0..3).prop_map(|it| hello(&it)))) {
        if let Ok(Hello { capabilities }) = Hello::parse(&text) {
            assert!(capabilities.len() <= text.matches("capability").count() / 2);
            assert!(capabilities.iter().all(|it| !it.is_empty() && it == it.trim()));
        }
    }

    #[test]
    fn data_means_the_same_outside_its_reply(text in data_replies()) {
        let data = reply::read(&text, 7, Expect::Data).unwrap();
        let (whole, alone) = (Document::parse(&text).unwrap(), Document::parse(&data).unwrap());
        assert_eq!(contents(alone.root_element()), contents(whole.root_element().first_child().unwrap()));
        assert_eq!(reply::read(&text, 7, Expect::UncheckedData).unwrap(), data);
        assert!(reply::read(&text, 8, Expect::UncheckedData).is_err());
        assert!(reply::read(&text, 8, Expect::Data).is_err() && reply::read(&text, 7, Expect::Ok).is_err());
    }

    #[test]
    fn every_error_is_reported_and_no_warning(reasons in vec((texts(), any::<bool>()), 1..4)) {
        let spell = |((_, message), is_warning): &((String, String), bool)| {
            let severity = if *is_warning { "warning" } else { "error" };
            let fields = format!("<error-severity>{severity}</error-severity><error-message>{message}</error-message>");
            format!("<rpc-error>{fields}</rpc-error>")
        };
        let reported = match reply::read(&rpc_reply(&reasons.iter().map(spell).collect::<String>()), 7, Expect::Ok) {
            Ok(_) => Vec::new(),
            Err(Error::Refused(refusal)) => refusal.reasons.into_iter().map(|it| it.message.unwrap()).collect(),
            Err(other) => panic!("{other}"),
        };
        let errors = reasons.into_iter().filter(|(_, is_warning)| !is_warning).map(|((text, _), _)| text);
        assert_eq!(reported, errors.collect::<Vec<_>>());
    }

    #[test]
    fn the_walk_sees_every_element_of_a_well_formed_reply(text in around(data_replies())) {
        let read = reply::read(&text, 7, Expect::Anything);
        let mut seen = 0;
        let walked = xml::walk(&text, |_, _| seen += 1).is_ok();
        assert!(walked || read.is_err());
        if let Ok(document) = Document::parse(&text) {
            assert!(walked);
            assert_eq!(seen + 1, document.descendants().filter(Node::is_element).count());
        }
    }

    #[test]
    fn a_fragment_that_passes_stays_inside_its_envelope(fragment in around(elements())) {
        if check_fragment(&fragment).is_ok() {
            let text = request::envelope(1, &format!("<config>{fragment}</config><after/>"));
            let document = Document::parse(&text).unwrap();
            let names: Vec<_> = document.root_element().children().map(|it| it.tag_name().name()).collect();
            assert_eq!(names, ["config", "after"]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn depth_and_attributes_are_limited(depth in MAX_DEPTH - 2..MAX_DEPTH + 3, each in 3..6_usize) {
        let attributes: String = (0..each).map(|number| format!(" a{number}=''")).collect();
        let text = format!("<a{attributes}>").repeat(depth) + &"</a>".repeat(depth);
        assert_eq!(xml::walk(&text, |_, _| {}).is_ok(), depth <= MAX_DEPTH && depth * each <= MAX_ATTRIBUTES);
    }
}
