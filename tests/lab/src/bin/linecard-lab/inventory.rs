//! From `--device` and `--with` to running devices. A new platform is one more row of [`PLATFORMS`].

use std::str::FromStr;

use anyhow::{Context as _, Error, Result, anyhow, bail, ensure};
use clap::Parser;
use linecard_lab::Device;

use crate::control::Devices;

type Start = fn(name: &str, flags: &[String]) -> Result<Box<dyn Device>>;

const PLATFORMS: &[(&str, Start)] = &[
    ("eos", |name, flags| Ok(Box::new(linecard_lab::eos::Switch::start(name, options(flags)?)?))),
    ("iosxe", |name, flags| Ok(Box::new(linecard_lab::iosxe::Switch::start(name, options(flags)?)?))),
    ("nxos", |name, flags| Ok(Box::new(linecard_lab::nxos::Switch::start(name, options(flags)?)?))),
    ("sonic", |name, flags| Ok(Box::new(linecard_lab::sonic::Switch::start(name, options(flags)?)?))),
];

const MOST_DEVICES: u32 = 10_000;
/// Leaves room for a number and `-login` within a DNS label.
const LONGEST_NAME: usize = 50;

/// `PLATFORM:NAME[:COUNT]`
#[derive(Clone)]
pub(crate) struct Group {
    platform: String,
    name: String,
    count: Option<u32>,
}

impl FromStr for Group {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (platform, name, count) = match text.split(':').collect::<Vec<_>>()[..] {
            [platform, name] => (platform, name, None),
            [platform, name, count] => {
                let count = count.parse().ok().filter(|count| (1..=MOST_DEVICES).contains(count));
                (platform, name, Some(count.with_context(|| format!("COUNT must be from 1 to {MOST_DEVICES}"))?))
            }
            _ => bail!("expected PLATFORM:NAME or PLATFORM:NAME:COUNT"),
        };
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
        ensure!(
            name.len() <= LONGEST_NAME && name.split(['-', '.']).all(is_word),
            "NAME must be lower-case letters and digits, joined by - or ., and at most {LONGEST_NAME} long"
        );
        Ok(Self { platform: platform.to_owned(), name: name.to_owned(), count })
    }
}

impl Group {
    fn names(&self) -> Vec<String> {
        match self.count {
            None => vec![self.name.clone()],
            Some(count) => (1..=count).map(|number| format!("{}-{number}", self.name)).collect(),
        }
    }
}

/// `NAME:OPTION[,OPTION...]`, where NAME is a device or a group, and each option is `KEY` or `KEY=VALUE`.
#[derive(Clone)]
pub(crate) struct Settings {
    name: String,
    flags: Vec<String>,
}

impl FromStr for Settings {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, options) = text.split_once(':').context("expected NAME:OPTION[,OPTION...]")?;
        Ok(Self { name: name.to_owned(), flags: options.split(',').map(|option| format!("--{option}")).collect() })
    }
}

pub(crate) fn start(groups: &[Group], settings: &[Settings]) -> Result<Devices> {
    let mut devices = Devices::new();
    for group in groups {
        for name in group.names() {
            ensure!(!devices.contains_key(&name), "two devices are called {name}");
            let own = settings.iter().filter(|settings| settings.name == name || settings.name == group.name);
            let flags: Vec<_> = own.flat_map(|settings| settings.flags.clone()).collect();
            let device = start_one(&group.platform, &name, &flags).with_context(|| name.clone())?;
            devices.insert(name, device);
        }
    }
    for Settings { name, .. } in settings {
        let is_known = devices.contains_key(name) || groups.iter().any(|group| group.name == *name);
        ensure!(is_known, "--with names {name}, which no --device does");
    }
    Ok(devices)
}

fn start_one(platform: &str, name: &str, flags: &[String]) -> Result<Box<dyn Device>> {
    let Some((_, start)) = PLATFORMS.iter().find(|(known, _)| *known == platform) else {
        let known: Vec<_> = PLATFORMS.iter().map(|(known, _)| *known).collect();
        bail!("{platform} is not a platform; the lab has {}", known.join(", "));
    };
    start(name, flags)
}

fn options<T: Parser>(flags: &[String]) -> Result<T> {
    T::try_parse_from(flags).map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        anyhow!("--with: {}", cause.replace("'--", "'").replace("\n ", ""))
    })
}
