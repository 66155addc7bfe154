//! What a command does beyond its own line, and what makes the switch refuse one that it understands.

use sha2::{Digest as _, Sha512};

use super::config::Line;
use super::grammar::{Command, Verb};

const USER_CLAUSES: [&str; 4] = ["privilege", "role", "nopassword", "secret"];

/// The switch names the default VRF of a name server even if the command does not.
pub(super) fn respell(text: &str) -> String {
    match text.split_once("ip name-server ") {
        Some((verb @ ("" | "no "), rest)) if !rest.starts_with("vrf ") => {
            format!("{verb}ip name-server vrf default {rest}")
        }
        _ => text.to_owned(),
    }
}

/// A port that joins a channel creates it.
pub(super) fn implied(command: &Command) -> Option<String> {
    let (id, _) = command.value.split_once(' ')?;
    (command.key == "channel-group" && command.verb == Verb::Set).then(|| format!("interface Port-Channel{id}"))
}

pub(super) fn prepare(mode: &mut Line, command: &mut Command) -> Result<(), String> {
    let (key, is_set) = (command.key.clone(), command.verb == Verb::Set);
    let is_secondary = |line: &Line| line.key.starts_with("ip address ") && line.key.ends_with(" secondary");
    match key.split(' ').collect::<Vec<_>>()[..] {
        ["username", _] => merge_user(mode, command)?,
        ["vrf"] if mode.get("vrf").map(Line::value) != is_set.then_some(&command.value) => {
            mode.remove(|line| ["ip address", "ipv6 address"].iter().any(|it| line.key.starts_with(it)));
        }
        ["ip", "address"] if !is_set && !command.value.is_empty() && mode.inner.iter().any(is_secondary) => {
            return Err("Primary address cannot be deleted before secondary".to_owned());
        }
        ["ip", "address"] if !is_set => mode.remove(is_secondary),
        ["ip", "address", _, "secondary"] if is_set && mode.get("ip address").is_none() => {
            return Err("Primary address must be assigned first".to_owned());
        }
        ["interface", name] if !is_set && is_physical(name) => {
            return Err("Removal of physical interfaces is not permitted".to_owned());
        }
        ["interface", name] if is_physical(name) && mode.get(&key).is_none() => {
            return Err("Invalid interface for this platform".to_owned());
        }
        ["vlan", "1"] if !is_set && mode.key.is_empty() => return Err("Default VLAN 1 cannot be deleted".to_owned()),
        ["vrf", "instance", name] if !is_set => {
            mode.remove(|line| line.key.ends_with(&format!("routing vrf {name}")));
        }
        ["ip" | "ipv6", "routing" | "unicast-routing", "vrf", name]
            if is_set && mode.get(&format!("vrf instance {name}")).is_none() =>
        {
            return Err(format!("No such VRF: {name}"));
        }
        ["router", "bgp", _] if is_set => {
            if let Some(other) = mode.inner.iter().find(|it| it.key.starts_with("router bgp ") && it.key != key) {
                return Err(format!("BGP is already running with AS number {}", &other.key["router bgp ".len()..]));
            }
        }
        ["neighbor", group, "peer", "group"] if !is_set && command.value.is_empty() && !group.contains(['.', ':']) => {
            mode.remove(|line| line.key.starts_with(&format!("neighbor {group} ")));
        }
        ["vxlan", _, _, "vni"] if is_set => {
            let maps_it = |line: &&Line| line.key.ends_with(" vni") && line.key != key && line.value() == command.value;
            if let Some(other) = mode.inner.iter().find(maps_it) {
                return Err(format!("The VNI is already in use by '{}'", other.key));
            }
        }
        ["route-map", name, _, sequence] if is_set => {
            let ending = format!(" {sequence}");
            let is_twin =
                |line: &&mut Line| line.key.starts_with(&format!("route-map {name} ")) && line.key.ends_with(&ending);
            mode.inner.iter_mut().filter(is_twin).for_each(|twin| twin.key.clone_from(&key));
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn is_physical(name: &str) -> bool {
    (name.starts_with("Ethernet") || name.starts_with("Management")) && !name.contains('.')
}

/// A command for a user changes only what it names. A clear secret is hashed, with a new salt each time.
fn merge_user(config: &mut Line, command: &mut Command) -> Result<(), String> {
    let held = config.get(&command.key).map(|line| clauses(line.value()));
    let mut given = clauses(&command.value);
    if command.verb != Verb::Set {
        let Some(mut kept) = held.filter(|_| command.value.starts_with("role")) else {
            config.remove(|line| line.key.starts_with(&format!("{} ", command.key)));
            return Ok(());
        };
        kept[1] = None;
        (command.verb, command.value) = (Verb::Set, kept.into_iter().flatten().collect::<Vec<_>>().join(" "));
        return Ok(());
    }
    if let Some(secret) = &mut given[3]
        && let ["secret", clear] | ["secret", "0", clear] = secret.split(' ').collect::<Vec<_>>()[..]
    {
        *secret = format!("secret sha512 {}", hash(clear, &format!("{:016x}", rand::random::<u64>())));
    }
    let kept = if given[2..].iter().any(Option::is_some) { 2 } else { USER_CLAUSES.len() };
    for (given, held) in given.iter_mut().zip(held.into_iter().flatten()).take(kept) {
        *given = given.take().or(held);
    }
    if given[2..].iter().all(Option::is_none) {
        return Err("Unable to create user: specify a secret or nopassword".to_owned());
    }
    command.value = given.into_iter().flatten().collect::<Vec<_>>().join(" ");
    Ok(())
}

/// Each of [`USER_CLAUSES`] with its arguments.
fn clauses(text: &str) -> [Option<String>; 4] {
    let words: Vec<&str> = text.split(' ').collect();
    USER_CLAUSES.map(|name| {
        let mut clauses = words.chunk_by(|_, next| !USER_CLAUSES.contains(next));
        clauses.find(|clause| clause[0] == name).map(|clause| clause.join(" "))
    })
}

/// It has the shape of SHA-512 crypt, but is not that algorithm.
pub(super) fn hash(password: &str, salt: &str) -> String {
    format!("$6${salt}${:.86}", hex::encode(Sha512::digest(format!("{salt}{password}"))))
}
