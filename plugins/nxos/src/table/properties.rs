use linecard_sdk::json;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Codec, Path, Piece, Scope, Template, parse};
use crate::inputs::{around, like, seeded};

const TEMPLATE: &str = r"([a-z/é-]{1,3}|\{\^{0,2}[a-z]{0,3}(\|[a-z]{1,3})?\}){1,2}";
const TABLE: &str = "# é\nlist vlans a/b[id=vlan-{id}]!\n    key id int(1,9) default=1\n    at .\n        \
    mode mode enum(ce=CE,x)\n        flag ctrl~!x bool\n        implies a=b{id} if=mode\nexists on /c&/d bool\n";

/// A kind, and the text that intent or a device may give it.
const SPELLINGS: &[(&str, &str)] = &[
    ("bool", "true|false|yes|no"),
    ("bool(active,suspend)", "true|false|active"),
    ("enum(ce=CE,ip)", "ce|CE|ip"),
    ("feature", "true|enabled|disabled"),
    ("interface", r"(Ethernet ?|eth|lo|port-channel)[0-9](/[0-9])?(\.[0-9])?"),
    ("vlans", "all|none|[1-9](-[1-9]0)?(,[1-9]00)?"),
    ("mac", r"0000\.5e00\.53[0-9a-f]{2}"),
    ("community", "(regular:as2-nn2:)?[0-9]{1,5}:[0-9]{1,5}|regular:no-export"),
    ("distinguisher", r"auto|([0-9]{1,10}|192\.0\.2\.1):[0-9]{1,10}"),
    ("route_target", "(route-target:as2-nn2:)?[0-9]{4,5}:[0-9]"),
    ("area", r"[0-9]{1,10}|0\.0\.0\.[0-9]"),
    ("slot_and_port", "[0-9]{1,2}(/[0-9]{1,5}){1,2}"),
    ("host", "[a-zé.]{1,8}|2001:DB8::1"),
    ("protocol", "tcp|[0-9]{1,3}"),
];

fn texts_of_each_kind() -> Vec<BoxedStrategy<String>> {
    SPELLINGS.iter().map(|(_, pattern)| around(like(pattern))).collect()
}

fn paths() -> impl Strategy<Value = String> {
    let properties = format!("[a-z]={TEMPLATE}(,[a-z]={TEMPLATE})?");
    let segment = like(&format!(r"[a-zA-Z]{{1,4}}(\[{properties}\])?(\({properties}\))?!?"));
    (like("/?"), vec(segment, 1..4)).prop_map(|(root, segments)| root + &segments.join("/"))
}

fn print_template(template: &Template) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Literal(text) => (*text).to_owned(),
        Piece::Variable(it) => {
            let fallback = it.fallback.map(|text| format!("|{text}")).unwrap_or_default();
            format!("{{{}{}{fallback}}}", "^".repeat(it.ups), it.name)
        }
    };
    template.0.iter().map(piece).collect()
}

fn print_path(path: &Path) -> String {
    let properties = |list: &[(&str, Template)], open: &str, close: &str| {
        let list: Vec<_> = list.iter().map(|(name, value)| format!("{name}={}", print_template(value))).collect();
        if list.is_empty() { String::new() } else { [open, &list.join(","), close].concat() }
    };
    let segments = path.segments.iter().map(|it| {
        let (naming, fixed) = (properties(&it.naming, "[", "]"), properties(&it.fixed, "(", ")"));
        [it.class, &naming, &fixed, if it.pruned { "!" } else { "" }].concat()
    });
    [if path.absolute { "/" } else { "" }, &segments.collect::<Vec<_>>().join("/")].concat()
}

/// The depth of each list, in the order of the text.
fn list_depths(scope: &Scope, depth: usize) -> Vec<usize> {
    scope.lists.iter().flat_map(|list| [vec![depth], list_depths(&list.scope, depth + 1)].concat()).collect()
}

fn row_count(scope: &Scope) -> usize {
    let in_lists: usize = scope.lists.iter().map(|list| 1 + row_count(&list.scope)).sum();
    scope.keys.len() + scope.rows.len() + scope.implied.len() + in_lists
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn what_is_written_to_a_device_is_read_back(texts in texts_of_each_kind()) {
        for ((name, _), text) in SPELLINGS.iter().zip(texts) {
            let codec = Codec::parse(name).unwrap();
            for value in [codec.kind.canonical(&json!(text)), codec.read(&text)].into_iter().flatten() {
                assert_eq!(codec.read(&codec.write(&value)), Some(value), "{name} {text:?}");
            }
        }
    }

    #[test]
    fn a_path_prints_as_it_was_written(text in paths()) {
        assert_eq!(print_path(&Path::parse(text.clone().leak()).unwrap()), text);
    }

    #[test]
    fn no_word_of_a_path_is_dropped(text in around(paths())) {
        let letters = |text: &str| text.matches(char::is_alphanumeric).collect::<String>();
        if let Ok(path) = Path::parse(text.clone().leak()) {
            assert_eq!(letters(&print_path(&path)), letters(&text));
        }
    }

    #[test]
    fn lists_nest_as_they_are_indented(mut depths in vec(0..4_usize, 0..10), width in 1..5_usize) {
        let mut deepest = 0;
        for depth in &mut depths {
            *depth = deepest.min(*depth);
            deepest = *depth + 1;
        }
        let text: String = depths.iter().map(|depth| " ".repeat(depth * width) + "list a b\n").collect();
        assert_eq!(list_depths(&parse(text.leak()).unwrap(), 0), depths);
    }

    #[test]
    fn a_key_is_read_only_from_text_that_fits_its_template(id in around(like("vlan-[0-9]"))) {
        let entry = json!({"b": {"attributes": {"id": id}}});
        let reply = json!([{"topSystem": {"children": [{"a": {"children": [entry]}}]}}]);
        let system = crate::object::Object::of_system(reply.clone(), reply).unwrap();
        let scope = parse("list vlans a/b[id=vlan-{id}]\n    key id int(1,9)\n").unwrap();
        let read = crate::read::read(&scope, &system, false).config["vlans"][0]["id"].clone();
        let bare = id.replace(['[', ']'], "");
        let expected = bare.strip_prefix("vlan-").and_then(|number| linecard_sdk::kind::int(1, 9).parse(number));
        assert_eq!(read, expected.unwrap_or_default());
    }

    #[test]
    fn no_row_of_a_table_is_dropped(text in around(Just(TABLE.to_owned()))) {
        let is_heading = |line: &str| matches!(line.split_whitespace().collect::<Vec<_>>()[..], ["at", _]);
        let rows = text.lines().filter(|line| !line.starts_with('#') && !is_heading(line)).count();
        match parse(text.clone().leak()) {
            Ok(scope) => assert_eq!(row_count(&scope), rows),
            Err(why) => assert_ne!(text, TABLE, "{why}"),
        }
    }
}
