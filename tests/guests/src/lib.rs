//! A family writer that misbehaves on request. It uses no SDK, which would keep it in line.
//!
//! The intent of its `stunt` family says what to do and when, as in `{act: loop, during: diff}`.
//! `stunt.rs` has the acts. A call that is given no intent performs the stunt that its instance last
//! saw. Its other family, `write-in-fetch`, needs no intent at all.

mod stunt;
mod wasi;

use std::hint::black_box;

use serde_json::json;

use self::exports::linecard::provider::{
    bootstrap, config, describe, lower, probe, query, save, state, transaction, watch,
};
use self::linecard::provider::types::{Change, Device, Error, Facts, Goal, Impact, State, Step, Unmodelled};
use self::linecard::provider::{gnmi, netconf};
use self::stunt::{arm, is_due, perform};

wit_bindgen::generate!({ path: "../../wit/1.0.0", world: "full-provider" });

const WRITE_IN_FETCH: &str = "write-in-fetch";

/// `describe` takes no arguments, so tests steer it by changing these bytes in the binary.
const VERSION: &str = "1.0.0-calm";

struct Misfit;

export!(Misfit);

impl describe::Guest for Misfit {
    fn describe() -> describe::Description {
        let version = black_box(VERSION);
        if version.ends_with("nosy") {
            netconf::capabilities();
        }
        let text = json!({"type": "string"});
        let schema = json!({
            "type": "object",
            "properties": {"act": text, "during": text, "text": text, "number": {"type": "integer"}},
        });
        let family = |name: &str| describe::Family { name: name.into(), schema: schema.to_string(), needs: Vec::new() };
        describe::Description {
            name: "misfit".into(),
            version: version.into(),
            platform: "iosxe".into(),
            role: describe::Role::FamilyWriter,
            transport: "netconf".into(),
            read_grants: vec!["{urn:ietf:params:xml:ns:yang:ietf-netconf-monitoring}get-schema".into()],
            families: vec![family("stunt"), family(WRITE_IN_FETCH)],
            login: None,
        }
    }
}

impl config::Guest for Misfit {
    fn normalize(_: String, intent: String) -> Result<String, Error> {
        arm(&intent);
        Ok(perform("normalize")?.unwrap_or(intent))
    }

    fn fetch(_: Device, families: Vec<String>, _: bool) -> Result<Vec<Result<State, Error>>, Error> {
        if families.iter().any(|family| family == WRITE_IN_FETCH) {
            netconf::edit_config(r#"<misfit xmlns="urn:example:misfit"/>"#)?;
        }
        let outcome = perform("fetch")?;
        let answers = if outcome.as_deref() == Some(stunt::MISCOUNT) { 0 } else { families.len() };
        Ok(vec![Ok(state(outcome)); answers])
    }

    fn diff(_: Device, goal: Goal, _: String) -> Result<Vec<Change>, Error> {
        arm(&goal.desired);
        let note = perform("diff")?;
        let change = Change {
            path: vec![Step { name: "during".into(), keys: Vec::new() }],
            before: None,
            after: Some(json!(if is_due("apply") { "apply" } else { "diff" }).to_string()),
            impact: Impact::Routine,
            note,
        };
        // Without a change the host would have no reason to call `apply`.
        Ok(if is_due("apply") || change.note.is_some() { vec![change] } else { Vec::new() })
    }

    fn apply(_: Device, goal: Goal, _: String, _: Vec<Change>, _: Option<String>) -> Result<(), Error> {
        arm(&goal.desired);
        perform("apply").map(drop)
    }

    fn verify(_: Device, goals: Vec<Goal>, _: bool) -> Result<Vec<Result<config::Verdict, Error>>, Error> {
        let verdict = config::Verdict { state: state(perform("verify")?), remaining: Vec::new() };
        Ok(vec![Ok(verdict); goals.len()])
    }
}

/// Shows what the stunt gave, both as data and as prose.
fn state(outcome: Option<String>) -> State {
    match outcome {
        Some(text) => State {
            config: json!({"text": text}).to_string(),
            unmodelled: vec![Unmodelled { within: Vec::new(), name: text }],
        },
        None => State { config: "{}".into(), unmodelled: Vec::new() },
    }
}

impl probe::Guest for Misfit {
    fn probe() -> Result<Facts, Error> {
        Ok(Facts { release: None, model: None, serial: None, details: json!(perform("probe")?).to_string() })
    }
}

impl transaction::Guest for Misfit {
    fn get_abilities(_: Device) -> Result<transaction::Abilities, Error> {
        perform("get-abilities")?;
        Ok(transaction::Abilities { atomic: true, rollback_timer: false })
    }

    fn begin(_: Device, unique: String) -> Result<String, Error> {
        perform("begin").map(|_| unique)
    }

    fn commit(_: Device, _: String, _: Option<u32>) -> Result<(), Error> {
        perform("commit").map(drop)
    }

    fn confirm(_: Device, _: String) -> Result<(), Error> {
        perform("confirm").map(drop)
    }

    fn abort(_: Device, _: String) -> Result<(), Error> {
        perform("abort").map(drop)
    }
}

impl save::Guest for Misfit {
    fn save(_: Device) -> Result<(), Error> {
        perform("save").map(drop)
    }
}

/// The first family named is read as a gNMI target, or else as a NETCONF stream.
impl watch::Guest for Misfit {
    fn watch(_: Device, families: Vec<String>) -> Result<Option<watch::Feed>, Error> {
        perform("watch")?;
        Ok(families.first().map(|name| match name.strip_prefix("target ") {
            Some(target) => {
                let (target, encoding) = (Some(target.into()), gnmi::Encoding::Json);
                watch::Feed::Gnmi(gnmi::Query { target, paths: Vec::new(), encoding })
            }
            None => watch::Feed::Netconf(watch::Notifications { source: name.clone(), names: Vec::new() }),
        }))
    }
}

/// Refuses each fragment, and does not say why.
impl lower::Guest for Misfit {
    fn lower(fragments: Vec<String>, _: String) -> Vec<Result<lower::Lowered, Vec<lower::Refusal>>> {
        fragments.iter().map(|_| Err(Vec::new())).collect()
    }
}

/// Both try to write, which only `apply` may.
impl state::Guest for Misfit {
    fn get_state() -> Result<state::Snapshot, Error> {
        netconf::edit_config("<a/>").and(Err(Error::Failed("the write went through".into())))
    }
}

impl query::Guest for Misfit {
    fn query(question: String) -> Result<String, Error> {
        netconf::edit_config("<a/>").map(|()| question)
    }
}

/// Reaches for a device, where there is none.
impl bootstrap::Guest for Misfit {
    fn bootstrap(_: bootstrap::Server) -> Result<bootstrap::Kit, Error> {
        netconf::edit_config("<a/>").and(Err(Error::Failed("the write went through".into())))
    }
}
