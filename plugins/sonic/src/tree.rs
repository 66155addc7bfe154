//! CONFIG_DB as the tree that the SDK reads and edits: `<TABLE><_>a|b</_><field>text</field></TABLE>`.

use std::collections::BTreeSet;
use std::net::Ipv6Addr;

use linecard_sdk::netconf::{Element, Reply, Session, escape};
use linecard_sdk::{Error, Value, json};

use crate::database::{self, Database, Entry, items};
use crate::gnmi::Gnmi;
use crate::patch;

pub(crate) const NAMESPACE: &str = "urn:linecard:sonic";
/// The element that holds an entry's key. No field is named so.
const KEY: &str = "_";
/// The fields that CONFIG_DB holds as lists, and that the tables edit item by item.
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "dhcp_servers", "dhcpv6_servers", "match_tag", "ports", "search", "services", "set_community_inline",
    "set_ext_community_inline",
];
/// Those that are lists of one item.
const WRAPPED: &[&str] = &["route_map", "route_map_in", "route_map_out"];

pub(crate) struct Tree<'s, S>(pub(crate) &'s S);

impl<S: Gnmi> Session for Tree<'_, S> {
    fn get_config(&self, filter: &str) -> Result<String, Error> {
        let filter = Reply::parse(filter)?;
        let names: BTreeSet<&str> = filter.root().children().map(Element::name).collect();
        Ok(to_xml(&if names.is_empty() { database::read_all(self.0)? } else { database::read(self.0, names)? }))
    }

    fn edit_config(&self, config: &str) -> Result<(), Error> {
        let text = format!(r#"<config xmlns:nc="urn:ietf:params:xml:ns:netconf:base:1.0">{config}</config>"#);
        let edit = Reply::parse(&text)?;
        let entries: Vec<_> = edit.root().children().flat_map(Element::children).collect();
        let before = database::read(self.0, entries.iter().map(|it| it.name()).collect::<BTreeSet<_>>())?;
        let mut after = before.clone();
        entries.into_iter().for_each(|entry| edit_entry(&mut after, entry));
        patch::send(self.0, &before, &after)
    }

    fn get(&self, filter: &str) -> Result<String, Error> {
        self.get_config(filter)
    }

    fn rpc(&self, _: &str) -> Result<String, Error> {
        Err(Error::Unsupported("CONFIG_DB takes no commands".into()))
    }
}

fn to_xml(database: &Database) -> String {
    let mut xml = format!(r#"<data><CONFIG_DB xmlns="{NAMESPACE}">"#);
    for (table, entries) in database {
        for (key, fields) in entries {
            xml.extend(["<", element_name(table), ">"]);
            add_element(&mut xml, KEY, &canonical(key));
            for (name, field) in fields {
                items(field)
                    .filter(|item| !item.is_empty())
                    .for_each(|item| add_element(&mut xml, element_name(name), item));
            }
            xml.extend(["</", element_name(table), ">"]);
        }
    }
    xml + "</CONFIG_DB></data>"
}

/// A switch keeps an IPv6 address in a key as it was typed.
fn canonical(key: &str) -> String {
    let part = |part: &str| {
        let (address, length) = part.split_at(part.find('/').unwrap_or(part.len()));
        address.parse::<Ipv6Addr>().map_or_else(|_| part.to_owned(), |address| format!("{address}{length}"))
    };
    key.split('|').map(part).collect::<Vec<_>>().join("|")
}

fn add_element(xml: &mut String, name: &str, text: &str) {
    let is_forbidden = |c: char| c.is_control() && !"\t\n\r".contains(c) || matches!(c, '\u{fffe}' | '\u{ffff}');
    xml.extend(["<", name, ">"]);
    escape(&text.replace(is_forbidden, "\u{fffd}"), xml);
    xml.extend(["</", name, ">"]);
}

/// No table has a path to a name that XML cannot hold.
fn element_name(name: &str) -> &str {
    let is_fit = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if is_fit { name } else { "unnamed" }
}

fn edit_entry(database: &mut Database, edit: Element<'_>) {
    let (table, key) = (database.entry(edit.name().to_owned()).or_default(), edit.text_at(KEY).unwrap_or_default());
    let respelled = table.keys().take_while(|_| key.contains(':')).find(|held| canonical(held) == key).cloned();
    let key = respelled.unwrap_or(key);
    if edit.attribute("operation").is_some() {
        table.remove(&key);
    }
    let mut fields = edit.children().filter(|field| field.name() != KEY).peekable();
    let only_removes = fields.peek().is_some() && edit.children().skip(1).all(is_removal);
    if !is_removal(edit) && (table.contains_key(&key) || !only_removes) {
        let entry = table.entry(key).or_default();
        fields.for_each(|field| edit_field(entry, field));
    }
}

fn edit_field(entry: &mut Entry, edit: Element<'_>) {
    let (name, text) = (edit.name(), edit.text());
    let value = if LISTS.contains(&name) {
        let others = entry.get(name).into_iter().flat_map(items).filter(|item| !item.is_empty() && *item != text);
        Some(Value::from_iter(others.chain((!is_removal(edit)).then_some(&*text)))).filter(|list| *list != json!([]))
    } else {
        (!is_removal(edit)).then(|| if WRAPPED.contains(&name) { json!([text]) } else { json!(text) })
    };
    match value {
        Some(value) => entry.insert(name.to_owned(), value),
        None => entry.remove(name),
    };
}

fn is_removal(edit: Element<'_>) -> bool {
    edit.attribute("operation") == Some("remove")
}

#[cfg(test)]
mod properties;
