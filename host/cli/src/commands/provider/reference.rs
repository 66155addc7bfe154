//! A provider's schemas as a Markdown reference. They must have passed `Shape::new`, which bounds their depth.

use std::collections::BTreeSet;

use linecard_sandbox::{Description, Family};
use serde_json::Value;

const ALIAS_OF: &str = "x-linecard-alias-of";

pub(super) fn markdown(description: &Description) -> String {
    let links: Vec<_> = description.families.iter().map(|it| format!("[{0}](#{0})", it.name)).collect();
    let head = format!(
        "# Families of {}\n\nFor platform `{}`. `linecard provider inspect --reference` prints this from the schemas.\n\n{}",
        description.name,
        description.platform,
        links.join(", "),
    );
    [head].into_iter().chain(description.families.iter().map(section)).collect::<Vec<_>>().join("\n\n")
}

fn section(family: &Family) -> String {
    let mut table = Table { root: &family.schema, rows: Vec::new() };
    table.members(&family.schema, "", &[]);
    let about = family.schema["description"].as_str().map(|about| format!("{about}\n\n"));
    let needs = (!family.needs.is_empty()).then(|| format!("Applied after {}.\n\n", codes(&family.needs)));
    let preface: String = about.into_iter().chain(needs).collect();
    format!(
        "## {}\n\n{preface}| Key | Type | Default | Notes |\n|---|---|---|---|\n{}",
        family.name,
        table.rows.join("\n")
    )
}

struct Table<'a> {
    root: &'a Value,
    rows: Vec<String>,
}

impl<'a> Table<'a> {
    /// A schema, with all that it refers to or offers as alternatives. Aliases are left out.
    fn branches(&self, schema: &'a Value) -> Vec<&'a Value> {
        let target = schema["$ref"].as_str().and_then(|it| self.root.pointer(it.strip_prefix('#')?));
        let listed = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|it| schema[it].as_array()).flatten();
        let below = target.into_iter().chain(listed).filter(|it| it.get(ALIAS_OF).is_none());
        [schema].into_iter().chain(below.flat_map(|branch| self.branches(branch))).collect()
    }

    fn keyword(&self, schema: &'a Value, name: &str) -> Option<&'a Value> {
        self.branches(schema).into_iter().find_map(|branch| branch.get(name))
    }

    fn members(&mut self, object: &'a Value, prefix: &str, keys: &[String]) {
        let Some(properties) = self.keyword(object, "properties").and_then(Value::as_object) else { return };
        let required = texts(self.keyword(object, "required"));
        let mut members: Vec<_> = properties.iter().filter(|(_, member)| member.get(ALIAS_OF).is_none()).collect();
        members.sort_by_key(|(name, _)| keys.iter().position(|key| key == *name).unwrap_or(keys.len()));
        for (name, member) in members {
            let aliases = properties.iter().filter(|(_, other)| other[ALIAS_OF] == **name);
            let aliases: Vec<_> = aliases.map(|(alias, _)| alias.clone()).collect();
            let role = [(keys.contains(name), "Key."), (required.contains(name) && !keys.contains(name), "Required.")];
            let mut notes: Vec<_> = role.iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_string()).collect();
            notes.extend((!aliases.is_empty()).then(|| format!("Also {}.", codes(&aliases))));
            self.member(member, &format!("{prefix}{name}"), notes);
        }
    }

    fn member(&mut self, schema: &'a Value, path: &str, mut notes: Vec<String>) {
        let is_set = |flag| self.keyword(schema, flag) == Some(&Value::Bool(true));
        let flags =
            [("x-linecard-secret", "Secret."), ("writeOnly", "Not read back."), ("x-linecard-whole", "Owned whole.")];
        notes.extend(flags.into_iter().filter(|(flag, _)| is_set(flag)).map(|(_, note)| note.to_owned()));
        notes.extend(schema["description"].as_str().map(str::to_owned));

        let entry = self.keyword(schema, "items").filter(|items| self.keyword(items, "properties").is_some());
        let is_object = self.keyword(schema, "properties").is_some() && self.keyword(schema, "examples").is_none();
        let kind = if is_object { "map".to_owned() } else { self.kind(schema) };
        let example = self.keyword(schema, "examples").and_then(|examples| examples.get(0));
        notes.extend(example.filter(|_| kind.contains("text")).map(|it| format!("Example: {}.", code(it))));
        let default = self.keyword(schema, "default").map(code).unwrap_or_default();
        let cells = [format!("`{path}`"), kind, default, notes.join(" ")];
        self.rows.push(format!("| {} |", cells.map(|cell| cell.replace('|', "\\|").replace('\n', " ")).join(" | ")));
        match entry {
            Some(entry) => self.members(entry, &format!("{path}[]."), &texts(self.keyword(schema, "x-linecard-keys"))),
            None if is_object => self.members(schema, &format!("{path}."), &[]),
            None => {}
        }
    }

    fn kind(&self, schema: &'a Value) -> String {
        let kinds = distinct(self.branches(schema).into_iter().filter_map(|branch| self.plain_kind(branch)));
        // That one item may stand for a list of one is not worth telling.
        let is_list = |kind: &&String| kind.starts_with("list of ");
        kinds.first().filter(is_list).cloned().unwrap_or_else(|| kinds.join(" or "))
    }

    /// Of several types, the first is the one that is meant and the others are tolerated.
    fn plain_kind(&self, schema: &'a Value) -> Option<String> {
        if let Some(values) = schema["enum"].as_array() {
            return Some(distinct(values.iter().map(code)).join(", "));
        }
        if let Some(title) = schema["title"].as_str() {
            return Some(title.to_owned());
        }
        let kind = schema["type"].as_str().or_else(|| schema["type"][0].as_str())?;
        Some(match (kind, schema.get("minimum").zip(schema.get("maximum")), schema.get("maxLength")) {
            ("integer", Some((least, most)), _) => format!("{least} to {most}"),
            ("string", _, Some(longest)) => format!("text, up to {longest}"),
            ("string", ..) => "text".to_owned(),
            ("array", ..) if self.keyword(&schema["items"], "properties").is_some() => "list".to_owned(),
            ("array", ..) => format!("list of {}", self.kind(&schema["items"])),
            ("object", ..) => "map".to_owned(),
            (other, ..) => other.to_owned(),
        })
    }
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect()
}

fn texts(list: Option<&Value>) -> Vec<String> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

fn code(value: &Value) -> String {
    format!("`{}`", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn codes(names: &[String]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_key_has_a_row_and_no_alias_does() {
        let entry = json!({"type": "object", "required": ["id", "mode"], "properties": {
            "id": {"type": ["integer", "string"], "minimum": 1, "maximum": 9},
            "code": {"type": "string", "maxLength": 8, "x-linecard-secret": true, "description": "This | that."},
            "pin": {"type": "string", ALIAS_OF: "code"},
            "mode": {"enum": ["on", "off"], "default": "off"},
        }});
        let doors = json!({"type": "array", "x-linecard-keys": ["id"], "items": {"$ref": "#/$defs/door"}});
        let schema = json!({"properties": {"doors": doors}, "$defs": {"door": entry}});
        let expected = "## door\n\nApplied after `wall`.\n\n| Key | Type | Default | Notes |\n|---|---|---|---|\n\
            | `doors` | list |  |  |\n\
            | `doors[].id` | 1 to 9 |  | Key. |\n\
            | `doors[].code` | text, up to 8 |  | Also `pin`. Secret. This \\| that. |\n\
            | `doors[].mode` | `on`, `off` | `off` | Required. |";
        assert_eq!(section(&Family { name: "door".into(), schema, needs: vec!["wall".into()] }), expected);
    }
}
