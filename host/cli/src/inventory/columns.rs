//! Which column means what.

use std::collections::BTreeMap;

use clap::ValueEnum;
use linecard_intent::did_you_mean;

use super::sheet::Row;
use super::{Options, cell};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(super) enum Meaning {
    Name,
    Address,
    Port,
    Platform,
    Credentials,
    HostKey,
    TlsPin,
    TlsCa,
}

impl Meaning {
    /// In tiers, likeliest first. `Secret` is not among them: in most inventories it holds the enable password.
    fn headings(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Name => {
                &[&["name", "devicename"], &["device", "switch", "switchname"], &["hostname", "sysname"], &["host"]]
            }
            Self::Address => &[
                &["managementip", "managementaddress", "managementipaddress", "mgmtip", "mgmtaddress", "mgmtipaddress"],
                &["ip", "ipaddress", "primaryip", "primaryipv4", "ipv4address", "ipv4"],
                &["address"],
                &["fqdn", "ansiblehost"],
                &["host", "hostname"],
            ],
            Self::Port => &[&["port", "managementport", "mgmtport"]],
            Self::Platform => {
                &[&["platform"], &["os", "nos", "networkos", "operatingsystem", "ansiblenetworkos"], &["devicetype"]]
            }
            Self::Credentials => &[&["credentials", "credentialsref", "secretname"]],
            Self::HostKey => &[&["hostkey", "sshhostkey"]],
            Self::TlsPin => &[&["tlspin"]],
            Self::TlsCa => &[&["tlsca"]],
        }
    }

    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

pub(super) fn assignment(text: &str) -> Result<(Meaning, String), String> {
    let (field, heading) = text.split_once('=').ok_or("expected a field, =, and a heading")?;
    Ok((Meaning::from_str(field, true)?, heading.to_owned()))
}

pub(super) struct Columns {
    headings: Vec<String>,
    meanings: BTreeMap<Meaning, usize>,
    labels: BTreeMap<String, usize>,
}

impl Columns {
    pub(super) fn is_header(row: &Row, options: &Options) -> bool {
        let name = candidates(Meaning::Name, &row.cells, options, &[]);
        let taken = name.get(..1).unwrap_or_default();
        !name.is_empty() && !candidates(Meaning::Address, &row.cells, options, taken).is_empty()
    }

    pub(super) fn new(header: &Row, options: &Options) -> Result<Self, String> {
        let mut columns = Self { headings: header.cells.clone(), meanings: BTreeMap::new(), labels: BTreeMap::new() };
        options.columns.iter().try_for_each(|(_, heading)| columns.find(heading).map(drop))?;
        for &meaning in Meaning::value_variants() {
            let taken: Vec<_> = columns.meanings.values().copied().collect();
            match candidates(meaning, &header.cells, options, &taken)[..] {
                [] => {}
                [only] => drop(columns.meanings.insert(meaning, only)),
                [one, other, ..] => {
                    let (one, other, field) = (columns.heading(one), columns.heading(other), meaning.name());
                    return Err(format!(
                        "both {one:?} and {other:?} could be the {field}; choose with --column {field}=HEADING"
                    ));
                }
            }
        }
        for (meaning, default) in [(Meaning::Platform, &options.platform), (Meaning::Credentials, &options.credentials)]
        {
            if columns.of(meaning).is_none() && default.is_none() {
                return Err(format!("no column gives the {0}; use --{0} or --column {0}=HEADING", meaning.name()));
            }
        }
        for heading in &options.labels {
            columns.labels.insert(cell::label(&heading.to_lowercase())?, columns.find(heading)?);
        }
        Ok(columns)
    }

    pub(super) fn of(&self, meaning: Meaning) -> Option<usize> {
        self.meanings.get(&meaning).copied()
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = (&str, usize)> {
        self.labels.iter().map(|(label, index)| (label.as_str(), *index))
    }

    pub(super) fn heading(&self, index: usize) -> &str {
        self.headings.get(index).map_or("", String::as_str)
    }

    pub(super) fn width(&self) -> usize {
        self.headings.len()
    }

    pub(super) fn unused(&self) -> Vec<&str> {
        let is_used = |index: &usize| self.meanings.values().chain(self.labels.values()).any(|used| used == index);
        (0..self.width())
            .filter(|index| !is_used(index))
            .map(|index| self.heading(index))
            .filter(|it| !it.is_empty())
            .collect()
    }

    fn find(&self, heading: &str) -> Result<usize, String> {
        match matching(&self.headings, &[&plain(heading)], &[])[..] {
            [only] => Ok(only),
            [] => Err(format!(
                "there is no column {heading:?}{}",
                did_you_mean(heading, self.headings.iter().map(String::as_str))
            )),
            _ => Err(format!("several columns are headed {heading:?}; rename all but one")),
        }
    }
}

fn candidates(meaning: Meaning, headings: &[String], options: &Options, taken: &[usize]) -> Vec<usize> {
    match options.columns.iter().rfind(|(given, _)| *given == meaning) {
        Some((_, heading)) => matching(headings, &[&plain(heading)], &[]),
        None => meaning
            .headings()
            .iter()
            .map(|tier| matching(headings, tier, taken))
            .find(|found| !found.is_empty())
            .unwrap_or_default(),
    }
}

fn matching(headings: &[String], wanted: &[&str], taken: &[usize]) -> Vec<usize> {
    let found = headings.iter().enumerate().filter(|(_, heading)| wanted.contains(&plain(heading).as_str()));
    found.map(|(index, _)| index).filter(|index| !taken.contains(index)).collect()
}

/// `Mgmt. IP (v4)` and `mgmt_ip` are one heading.
fn plain(heading: &str) -> String {
    let (head, _) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
    head.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod properties;
