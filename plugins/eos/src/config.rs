//! A running configuration, as lines inside modes.

use std::cell::Cell;

use linecard_sdk::kind::Vlans;

const MOST_DEPTH: usize = 16;
/// Commands whose second word is a keyword too.
#[rustfmt::skip]
const GROUPS: &[&str] = &[
    "aaa", "bgp", "ip", "ipv6", "lacp", "lldp", "logging", "management", "ntp", "router", "snmp-server",
    "spanning-tree", "switchport", "vxlan",
];

/// A line, with what is inside it if it is a mode. The whole configuration is one with no words.
#[derive(Clone, Default)]
pub(crate) struct Line {
    pub(crate) words: Vec<String>,
    pub(crate) inner: Vec<Line>,
    /// The text of a banner.
    pub(crate) body: Option<String>,
    /// Whether a table has accounted for it.
    pub(crate) visited: Cell<bool>,
    /// Whether it is one of a table's commands, in a form that the table cannot read.
    pub(crate) is_strange: Cell<bool>,
}

impl Line {
    pub(crate) fn new(text: &str) -> Self {
        Self { words: text.split_whitespace().map(str::to_owned).collect(), ..Self::default() }
    }

    /// Takes any text.
    pub(crate) fn parse(text: &str) -> Self {
        let (mut config, mut indents, mut lines) = (Self::default(), Vec::new(), text.lines());
        while let Some(text) = lines.next() {
            if text.trim().is_empty() || text.trim_start().starts_with('!') || text == "end" {
                continue;
            }
            let (mut line, indent) = (Self::new(text), text.len() - text.trim_start().len());
            if text.starts_with("banner ") {
                line.body = Some(lines.by_ref().take_while(|it| it.trim_end() != "EOF").collect::<Vec<_>>().join("\n"));
            }
            indents.retain(|outer| *outer < indent);
            indents.truncate(MOST_DEPTH);
            config.append(line, indents.len());
            indents.push(indent);
        }
        config.inner = std::mem::take(&mut config.inner).into_iter().flat_map(Self::unfolded).collect();
        // It is there whether or not it is shown.
        config.inner.insert(0, Self::new("vlan 1"));
        config
    }

    fn append(&mut self, line: Self, depth: usize) {
        match self.inner.last_mut() {
            Some(mode) if depth > 0 => mode.append(line, depth - 1),
            // A long list of VLANs goes on in lines of its own.
            Some(last) if let Some(more) = line.addition_to(last) => {
                last.words.last_mut().into_iter().for_each(|list| list.extend([",", more]));
            }
            _ => self.inner.push(line),
        }
    }

    fn addition_to<'a>(&'a self, earlier: &Self) -> Option<&'a str> {
        let ([command @ .., _], [again @ .., add, more]) = (&earlier.words[..], &self.words[..]) else { return None };
        (add == "add" && command == again).then_some(more)
    }

    /// A device puts VLANs that are alike on one line, and may put a prefix list's entries on lines of their own.
    fn unfolded(self) -> Vec<Self> {
        match &self.words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["vlan", ids] if let Some(vlans) = Vlans::parse(ids) => {
                vlans.ids().map(|id| Self { inner: self.inner.clone(), ..Self::new(&format!("vlan {id}")) }).collect()
            }
            [family, "prefix-list", name, entry @ ..] if entry.first() == Some(&"seq") => {
                vec![Self {
                    inner: vec![Self::new(&entry.join(" "))],
                    ..Self::new(&format!("{family} prefix-list {name}"))
                }]
            }
            _ => vec![self],
        }
    }

    /// The lines that no table has accounted for, by their keywords. What follows those may be a secret.
    pub(crate) fn add_unread(&self, prefix: &str, names: &mut Vec<String>) {
        let name = format!("{prefix}{}", self.keywords());
        if self.visited.get() {
            self.inner.iter().for_each(|line| line.add_unread(&format!("{name}/"), names));
        } else if !names.contains(&name) {
            names.push(name);
        }
    }

    pub(crate) fn is_all_read(&self) -> bool {
        self.visited.get() && self.inner.iter().all(Self::is_all_read)
    }

    /// The lines in this mode that begin with the words of `key`.
    pub(crate) fn starting_with<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a Self> + use<'a> {
        let key = Self::new(key).words;
        self.inner.iter().filter(move |line| line.words.starts_with(&key))
    }

    fn keywords(&self) -> String {
        let words: Vec<&str> = self.words.iter().map(String::as_str).collect();
        match words.strip_prefix(&["no"]).or(words.strip_prefix(&["default"])).unwrap_or(&words) {
            [first @ ("neighbor" | "username"), _, keyword, ..] => format!("{first} {keyword}"),
            [first, keyword, ..] if GROUPS.contains(first) => format!("{first} {keyword}"),
            rest => rest.first().copied().unwrap_or_default().to_owned(),
        }
    }
}

#[cfg(test)]
mod properties;
