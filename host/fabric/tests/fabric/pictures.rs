//! The wiring as it is drawn, and as LLDP hears it.

use linecard_api::NeighborStatus;
use linecard_fabric::cabling::{self, Verdict};
use linecard_fabric::diagram::Diagram;

use crate::site::Site;

#[test]
fn a_diagram_has_every_node_and_keeps_text_as_text() {
    let plan = Site::example().put("Server/server-1", r#"description: "\"]</text><script>\n&""#).plan();
    let diagram = Diagram::of(&plan.model);
    let (svg, mermaid) = (diagram.svg(), diagram.mermaid());
    assert_eq!((svg.matches("<rect ").count(), svg.matches("<line ").count()), (11, 14));
    assert!(svg.contains(">&#34;&#93;&#60;&#47;text&#62;&#60;script&#62; &#38;</text>"), "{svg}");
    assert!(mermaid.contains("n6[\"server-1<br>#34;#93;#60;#47;text#62;#60;script#62; #38;\"]"), "{mermaid}");
    assert!(mermaid.contains("n2 ---|2 x bundled| n6"), "{mermaid}");
}

#[test]
fn a_cable_is_judged_by_who_is_heard_on_which_port() {
    let model = Site::example().plan().model;
    let elsewhere = [NeighborStatus { port: "Ethernet49/1".into(), system: "any".into(), remote_port: "any".into() }];
    for (connection, [port, system, remote_port], verdict) in [
        ("leaf-1-uplinks", ["eth1/1", "SPINE-1.example.net", "Eth1/1"], Verdict::Cabled),
        ("leaf-1-uplinks", ["eth1/1", "spine-1", "Ethernet1/2"], Verdict::Miscabled),
        ("leaf-1-uplinks", ["eth1/1", "spine-11", "Ethernet1/1"], Verdict::Miscabled),
        ("leaf-1-uplinks", ["eth1/11", "spine-1", "Ethernet1/1"], Verdict::NotHeard),
        ("leaf-1-uplinks", ["eth1/2", "spine-2", "Ethernet4"], Verdict::Miscabled),
        ("leaf-1-uplinks", ["eth1/2", "spine-2", "etp1"], Verdict::Cabled),
        ("leaf-1-uplinks", ["eth1/2", "spine-2", "Eth1/1"], Verdict::Cabled),
        ("leaf-1-uplinks", ["eth1/2", "spine-2", "Ethernet49/1"], Verdict::Miscabled),
        ("server-1", ["eth1/3", "server-1", "02:00:00:00:00:01"], Verdict::Cabled),
        ("server-1", ["eth1/3", "server-2", "eth0"], Verdict::Miscabled),
        ("edge", ["eth1/5", "isp", "xe-0/0/0"], Verdict::Cabled),
        ("edge", ["eth1/5", "leaf-2", "Ethernet9"], Verdict::Miscabled),
    ] {
        let heard = [NeighborStatus { port: port.into(), system: system.into(), remote_port: remote_port.into() }];
        let findings =
            cabling::check(
                &model,
                &model.connections[connection],
                |it| if it == "leaf-1" { &heard } else { &elsewhere },
            );
        let own = findings.iter().filter(|it| it.port.node == "leaf-1" && it.heard.is_some());
        assert_eq!(own.map(|it| it.verdict).next().unwrap_or(Verdict::NotHeard), verdict, "{heard:?}");
    }
}
