//! Identifies a switch, and what its release and routing mode let CONFIG_DB do.

use linecard_sdk::{Error, Facts, Value, json};

use crate::gnmi::{self, CONFIG_DB, Gnmi};

const OLDEST_BRANCH: u32 = 202_505;
/// The newest branch without the models for an anycast gateway and Ethernet segments.
const LAST_WITHOUT_EVPN_MODELS: u32 = 202_605;

// Each completes "the device lacks ...".
pub(crate) const ROUTING: &str = "a routing mode in which FRR follows CONFIG_DB";
pub(crate) const ROUTING_TABLES: &str = "frr_mgmt_framework_config=true";
pub(crate) const MLAG: &str = "the iccpd feature";
pub(crate) const EVPN_MODELS: &str = "the models that came after release 202605";

pub fn probe(session: &impl Gnmi) -> Result<Facts, Error> {
    let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let release = text(&session.get(&gnmi::other(["osversion", "build"]))?["build_version"]).unwrap_or_default();
    let branch = release.trim_start_matches("SONiC.").get(..6).and_then(|digits| digits.parse::<u32>().ok());
    if branch.is_some_and(|branch| branch < OLDEST_BRANCH) {
        return Err(Error::Unsupported(format!(
            "the device runs {release}; the oldest release served is {OLDEST_BRANCH}"
        )));
    }
    let table = |database, name| session.get(&gnmi::tables(database, [name]));
    let (metadata, eeprom) = (table(CONFIG_DB, "DEVICE_METADATA")?, table("STATE_DB", "EEPROM_INFO")?);
    let metadata = &metadata["localhost"];
    let is_unified = !metadata["docker_routing_config_mode"].as_str().is_some_and(|mode| mode.starts_with("split"));
    let features = [
        (ROUTING, is_unified),
        (ROUTING_TABLES, is_unified && metadata["frr_mgmt_framework_config"] == "true"),
        (MLAG, text(&table(CONFIG_DB, "FEATURE")?["iccpd"]["state"]).is_some_and(|state| state.ends_with("enabled"))),
        (EVPN_MODELS, release.contains("master") || branch > Some(LAST_WITHOUT_EVPN_MODELS)),
    ];
    let features: Vec<_> = features.into_iter().filter(|(_, has)| *has).map(|(feature, _)| feature).collect();
    Ok(Facts {
        release: Some(release),
        model: text(&eeprom["0x21"]["Value"]).or_else(|| text(&metadata["hwsku"])),
        // A virtual switch has no EEPROM.
        serial: text(&eeprom["0x23"]["Value"]).or_else(|| text(&metadata["mac"])),
        details: json!({"features": features}).to_string(),
    })
}
