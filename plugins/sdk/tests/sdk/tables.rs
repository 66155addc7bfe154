//! The table language, on a made-up model: what is read from a reply, and what is sent for a change.

use std::cell::RefCell;

use linecard_sdk::netconf::{Netconf, Session};
use linecard_sdk::prelude::*;
use linecard_sdk::{Change, Error, Goal, State, samples};

const FAMILIES: &[Family] = &[Family::new("ports", ports), Family::new("policy", policy)];

fn ports() -> Node {
    list(
        "ports",
        "ports/{type}[name={id}]",
        [
            key("type", one_of(&["copper", "fibre"])),
            key("id", word(8)),
            leaf("description", "description", text(40)),
            inverted_flag("enabled", "shutdown").order(9),
            leaf("learning", "no-learning", boolean()).inverted(),
            leaf("speed", "speed/{}", one_of(&["1000", "auto"])).spelled(&[("1000", "value-1000")]),
            leaf("allowed", "trunk/vlans", vlan_set())
                .case("none", "trunk/none")
                .case("all", "trunk/all=true")
                .default_to("all"),
            leaf("filter", "acl:filter/name", word(8)).plus("../in"),
            flag("mirrored", "../mirror[port={id}]!/both"),
            leaf("profile", "profile/{}", text(40)),
        ],
    )
    .permanent()
}

fn policy() -> Node {
    let split = |methods: &Value| json!({"first": methods[0], "second": methods.get(1).unwrap_or(&json!("none"))});
    let join = |parts: &Value| Some(json!([parts["first"], parts["second"]]));
    within(
        "policy*",
        [
            list(
                "lists",
                "",
                [
                    key("name", word(8)),
                    list(
                        "lines",
                        "line[list={name}][seq]",
                        [key("seq", int(1, 99)), leaf("prefix", "prefix", ipv4_prefix())],
                    )
                    .whole(),
                ],
            )
            .seen_at("line[list={name}]"),
            list("passive", "passive={type}{id}", [key("type", one_of(&["Vlan", "Loopback"])), key("id", int(0, 99))]),
            computed(
                "methods",
                sequence_of(word(8)),
                split,
                join,
                [leaf("first", "a1", word(8)), leaf("second", "a2", word(8))],
            ),
        ],
    )
}

/// Answers every read with one reply, and keeps what it is sent.
struct Recorder {
    reply: String,
    filters: RefCell<Vec<String>>,
    edits: RefCell<Vec<String>>,
}

impl Session for Recorder {
    fn get_config(&self, filter: &str) -> Result<String, Error> {
        self.filters.borrow_mut().push(filter.to_owned());
        if self.reply.contains("no policy") && filter.contains("policy") {
            return Err(Error::Refused("unknown element".into()));
        }
        Ok(self.reply.clone())
    }

    fn get(&self, filter: &str) -> Result<String, Error> {
        self.get_config(filter)
    }

    fn edit_config(&self, config: &str) -> Result<(), Error> {
        self.edits.borrow_mut().push(config.replace(r#"<top xmlns="urn:test:top">"#, "").replace("</top>", ""));
        Ok(())
    }

    fn rpc(&self, _: &str) -> Result<String, Error> {
        Err(Error::Refused("unknown operation".into()))
    }
}

struct Bench(Provider<Netconf<Recorder>>);

impl Bench {
    fn holding(content: &str) -> Self {
        let reply = format!(r#"<data><top xmlns="urn:test:top">{content}</top></data>"#);
        let recorder = Recorder { reply, filters: RefCell::default(), edits: RefCell::default() };
        let driver = Netconf::new("top:top", "urn:test:{}").over(recorder);
        Self(Provider {
            name: "test",
            version: "1",
            platform: "test",
            role: Role::Platform,
            driver,
            families: FAMILIES,
        })
    }

    fn fetch(&self, family: &str) -> Result<State, Error> {
        self.0.fetch(&Device::default(), &[family], true)?.remove(0)
    }

    fn reach(&self, family: &str, desired: Value, unwanted: Value) -> Result<(Vec<Change>, Vec<String>), Error> {
        let (device, observed) = (Device::default(), self.fetch(family)?.config);
        let removals = samples::paths(&self.0.table(family, &device)?, &unwanted);
        let goal = Goal { family: family.into(), desired: self.0.normalize(family, desired)?, removals };
        let changes = self.0.diff(&device, &goal, &observed)?;
        self.0.apply(&device, &goal, &observed, &changes, None)?;
        Ok((changes, self.0.driver.session().edits.take()))
    }
}

fn port(mut settings: Value) -> Value {
    (settings["type"], settings["id"]) = ("copper".into(), "1/1".into());
    json!({"ports": [settings]})
}

fn in_port(xml: &str) -> String {
    format!("<ports><copper><name>1/1</name>{xml}</copper></ports>")
}

#[test]
fn each_way_of_holding_a_value_is_read_and_written() {
    let cases = [
        (json!({"description": "<a> & b"}), "<description>&lt;a&gt; &amp; b</description>"),
        (json!({"enabled": false}), "<shutdown></shutdown>"),
        (json!({"learning": true}), "<no-learning>false</no-learning>"),
        (json!({"speed": "1000"}), "<speed><value-1000></value-1000></speed>"),
        (json!({"allowed": "10-12"}), "<trunk><vlans>10-12</vlans></trunk>"),
        (json!({"allowed": "none"}), "<trunk><none></none></trunk>"),
        (json!({"filter": "A"}), r#"<filter xmlns="urn:test:acl"><name>A</name><in></in></filter>"#),
    ];
    for (settings, xml) in cases {
        let state = Bench::holding(&in_port(xml)).fetch("ports").unwrap();
        assert_eq!(state, State { config: port(settings.clone()), unmodelled: Vec::new() });
        assert_eq!(Bench::holding(&in_port("")).reach("ports", port(settings), json!({})).unwrap().1, [in_port(xml)]);
    }
}

#[test]
fn unset_none_and_all_are_three_values() {
    let reach = |held, allowed| {
        Bench::holding(&in_port(held)).reach("ports", port(json!({"allowed": allowed})), json!({})).unwrap()
    };
    assert!(reach("<trunk><none/></trunk>", json!([])).0.is_empty());
    assert!(reach("", json!("all")).0.is_empty());
    assert_eq!(reach("", json!(310)).0[0].note.as_deref(), Some("loses VLANs 1-309,311-4094"));
    let widened = in_port(r#"<trunk><none nc:operation="remove"></none><all>true</all></trunk>"#);
    assert_eq!(reach("<trunk><none/></trunk>", json!("all")).1, [widened]);
}

#[test]
fn a_port_comes_up_after_its_other_changes() {
    let settings = port(json!({"enabled": true, "description": "up"}));
    let (_, sent) = Bench::holding(&in_port("<shutdown/>")).reach("ports", settings, json!({})).unwrap();
    assert_eq!(
        sent,
        [in_port("<description>up</description>"), in_port(r#"<shutdown nc:operation="remove"></shutdown>"#)]
    );
}

#[test]
fn pruning_spares_what_is_not_modelled() {
    let removal = |mirror: &str| {
        let held =
            format!("<ports><copper><name>1/1</name></copper><mirror><port>1/1</port><both/>{mirror}</mirror></ports>");
        Bench::holding(&held).reach("ports", json!({}), port(json!({"mirrored": true}))).unwrap().1
    };
    assert_eq!(removal(""), [r#"<ports><mirror nc:operation="remove"><port>1/1</port></mirror></ports>"#]);
    assert_eq!(
        removal("<rate>5</rate>"),
        [r#"<ports><mirror><port>1/1</port><both nc:operation="remove"></both></mirror></ports>"#]
    );
}

#[test]
fn a_value_never_becomes_markup() {
    let bench = Bench::holding(&in_port(""));
    let outcome = bench.reach("ports", port(json!({"profile": r#"x nc:operation="remove""#})), json!({}));
    assert!(matches!(outcome, Err(Error::InvalidIntent(_))), "{outcome:?}");
    assert!(bench.0.driver.session().edits.take().is_empty());
}

#[test]
fn what_no_row_can_read_is_named_and_left_out() {
    let state =
        Bench::holding(&in_port("<no-learning>maybe</no-learning><poe><limit>5</limit></poe>")).fetch("ports").unwrap();
    assert_eq!(state.config, port(json!({})));
    let names: Vec<_> = state.unmodelled.iter().map(|it| (it.within[0].key_object(), it.name.as_str())).collect();
    let entry = json!({"type": "copper", "id": "1/1"});
    assert_eq!(names, [(entry.clone(), "no-learning"), (entry, "poe")]);
}

const LINES: &str = "<policy>\
    <line><list>A</list><seq>5</seq><prefix>192.0.2.0/24</prefix></line>\
    <line><list>B</list><seq>5</seq><prefix>192.0.2.0/25</prefix></line>\
    <line><list>A</list><seq>9</seq><prefix>192.0.2.0/26</prefix></line>\
    <passive>Vlan10</passive><passive>Loopback0</passive><a1>local</a1><a2>line</a2></policy>";

#[test]
fn flat_lines_joined_keys_and_parts_are_put_together() {
    let expected = json!({
        "lists": [
            {"name": "A", "lines": [{"seq": 5, "prefix": "192.0.2.0/24"}, {"seq": 9, "prefix": "192.0.2.0/26"}]},
            {"name": "B", "lines": [{"seq": 5, "prefix": "192.0.2.0/25"}]},
        ],
        "passive": [{"type": "Vlan", "id": 10}, {"type": "Loopback", "id": 0}],
        "methods": ["local", "line"],
    });
    assert_eq!(Bench::holding(LINES).fetch("policy").unwrap(), State { config: expected, unmodelled: Vec::new() });
}

#[test]
fn a_list_owned_whole_is_one_change_that_touches_only_the_lines_that_differ() {
    let lines = json!({"lists": [{"name": "A", "lines": [{"seq": 9, "prefix": "192.0.2.0/27"}]}]});
    let (changes, sent) = Bench::holding(LINES).reach("policy", lines, json!({})).unwrap();
    assert_eq!(changes.len(), 1);
    let expected = r#"<policy><line nc:operation="remove"><list>A</list><seq>5</seq></line><line nc:operation="replace"><list>A</list><seq>9</seq><prefix>192.0.2.0/27</prefix></line></policy>"#;
    assert_eq!(sent, [expected]);
}

#[test]
fn removing_an_entry_removes_only_its_nodes() {
    let unwanted = json!({"lists": [{"name": "B"}], "passive": [{"type": "Vlan", "id": 10}]});
    let expected = r#"<policy><line nc:operation="remove"><list>B</list><seq>5</seq></line><passive nc:operation="remove">Vlan10</passive></policy>"#;
    assert_eq!(Bench::holding(LINES).reach("policy", json!({}), unwanted).unwrap().1, [expected]);
}

#[test]
fn families_are_read_in_one_request_unless_the_device_refuses_it() {
    let bench = Bench::holding("");
    bench.0.fetch(&Device::default(), &["ports", "policy"], false).unwrap();
    let filter = r#"<top xmlns="urn:test:top"><ports><copper></copper><fibre></fibre><mirror></mirror></ports><policy></policy></top>"#;
    assert_eq!(bench.0.driver.session().filters.take(), [filter]);

    let states = Bench::holding("<!-- no policy -->").0.fetch(&Device::default(), &["ports", "policy"], false).unwrap();
    assert!(matches!(states[..], [Ok(_), Err(Error::Refused(_))]), "{states:?}");
}

#[test]
fn a_malformed_reply_is_an_error() {
    assert!(matches!(Bench::holding("<ports>").fetch("ports"), Err(Error::Failed(_))));
}

#[test]
fn the_schema_names_keys_and_whole_lists() {
    let description = Bench::holding("").0.describe();
    let schema: Value = description.families[1].schema.parse().unwrap();
    let lists = &schema["properties"]["lists"];
    assert_eq!(lists["x-linecard-keys"], json!(["name"]));
    assert_eq!(lists["items"]["properties"]["lines"]["x-linecard-whole"], true);
    assert_eq!(schema["properties"]["methods"]["examples"], json!([["EXAMPLE"]]));
    assert_eq!(schema["properties"].get("first"), None);
}
