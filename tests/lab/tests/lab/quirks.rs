//! What reads back otherwise than it was written.

use linecard_lab::Device;

use crate::client::*;

fn read_back(nodes: &str, path: &str) -> Vec<String> {
    let switch = switch();
    switch.edit(&native(nodes)).unwrap();
    switch.values(path)
}

#[test]
fn values_come_back_as_the_device_spells_them() {
    let rule = "<sequence>10</sequence><ace-rule><action>permit</action><protocol>tcp</protocol><any/><dst-any/><dst-eq>80</dst-eq></ace-rule>";
    let community = "<action-community-list><action-community-list>permit 65000:100</action-community-list></action-community-list>";
    let trunk = r#"<trunk in="switch"><allowed><vlan-v2><vlan-choices><vlans>30,10,11,12-14,31</vlans></vlan-choices></vlan-v2></allowed></trunk>"#;
    let accounting = "<exec><name>default</name><wait-start><group1><group>radius</group></group1></wait-start></exec>";
    let cases: [(String, &str, &[&str]); 7] = [
        (
            "<banner><motd><banner>\nStaff  \nonly\n</banner></motd></banner>".into(),
            "banner/motd/banner",
            &["Staff\nonly"],
        ),
        (
            r#"<spanning-tree><mode in="spanning-tree">rapid-pvst</mode></spanning-tree>"#.into(),
            "spanning-tree/mode",
            &[],
        ),
        ("<line><vty><first>0</first><last>31</last></vty></line>".into(), "line/vty/last", &["4", "31"]),
        (
            format!(
                r#"<ip><access-list><extended in="acl"><name>W</name><access-list-seq-rule>{rule}</access-list-seq-rule></extended></access-list></ip>"#
            ),
            "ip/access-list/extended/*/ace-rule/dst-eq",
            &["www"],
        ),
        (
            format!(
                r#"<ip><ip-community-list in="bgp"><community-list><standard><name>C</name>{community}</standard></community-list></ip-community-list></ip>"#
            ),
            "ip/ip-community-list/*/standard/*/action-community-list",
            &["permit 4259840100"],
        ),
        (
            port("1/0/1", &format!("<switchport-config><switchport>{trunk}</switchport></switchport-config>")),
            "interface/*/*/switchport/trunk/allowed/vlan-v2/vlan-choices/vlans",
            &["10-14,30,31"],
        ),
        (
            format!(r#"<aaa><accounting in="aaa">{accounting}</accounting></aaa>"#),
            "aaa/accounting/exec/start-stop/*/group",
            &["radius"],
        ),
    ];
    for (nodes, path, expected) in cases {
        assert_eq!(read_back(&nodes, path), expected, "{path}");
    }
}

#[test]
fn a_clear_secret_is_hashed_afresh_and_a_hash_is_kept() {
    let stored = |kind, text: &str| {
        let nodes = format!("<enable><secret><type>{kind}</type><secret>{text}</secret></secret></enable>");
        read_back(&nodes, "enable/secret/*").join(" ")
    };
    assert!(stored(0, "hunter2").starts_with("9 $9$"));
    assert_ne!(stored(0, "hunter2"), stored(0, "hunter2"));
    assert_eq!(stored(9, "$9$salt$hash"), "9 $9$salt$hash");
}

#[test]
fn keys_are_encrypted_as_the_device_is_set_to() {
    let server = r#"<tacacs><server in="aaa"><name>T</name><key><key>hunter2</key></key></server></tacacs>"#;
    let stored = |setting: &str| read_back(&format!("{setting}{server}"), "tacacs/server/key/*").join(" ");
    assert_eq!(stored(""), "hunter2");
    for (setting, kind) in [
        ("<service><password-encryption/></service>", "7 "),
        ("<password><encryption><aes/></encryption></password>", "6 "),
    ] {
        assert!(stored(setting).starts_with(kind) && !stored(setting).contains("hunter2"), "{}", stored(setting));
    }
}

#[test]
fn an_snmp_password_comes_back_as_a_key() {
    let auth = "<v3><auth-config><algorithm>sha</algorithm><password>hunter2hunter2</password></auth-config></v3>";
    let user = format!(
        r#"<snmp-server><user in="snmp"><names><username>u</username><grpname>g</grpname>{auth}</names></user></snmp-server>"#
    );
    assert_eq!(read_back(&user, "snmp-server/user/names/v3/auth-config/password")[0].split(':').count(), 20);
}

#[test]
fn moving_an_interface_to_a_vrf_clears_its_address() {
    let switch = switch();
    let vrf = "<vrf><definition><name>RED</name></definition></vrf>";
    switch.edit(&native(&(port("0/0", "<vrf><forwarding>RED</forwarding></vrf>") + vrf))).unwrap();
    assert!(switch.values("interface/*/ip").is_empty());
}

#[tokio::test]
async fn a_vtp_client_hides_its_vlans_and_refuses_new_ones() {
    let switch = switch();
    switch.edit(&native(&vlan(10, "users"))).unwrap();
    switch.edit(&native(r#"<vtp><mode in="vtp"><client/></mode></vtp>"#)).unwrap();
    let mut client = Client::of(&switch).await;
    assert!(!client.get(&native("<vlan/>")).await.contains("users"));
    assert!(client.get("<vlans/>").await.contains("users"));
    client.stage(&vlan(20, "voice")).await;
    assert!(client.refused(COMMIT, "invalid-value").await.contains("CLIENT mode"));
}

#[tokio::test]
async fn an_acl_ignores_an_entry_that_it_already_has() {
    let acl = |entries: &[(u8, u8)]| {
        let entry = |(sequence, host): &(u8, u8)| {
            let rule = format!("<permit><std-ace><host-address>192.0.2.{host}</host-address></std-ace></permit>");
            format!("<access-list-seq-rule><sequence>{sequence}</sequence>{rule}</access-list-seq-rule>")
        };
        let entries: String = entries.iter().map(entry).collect();
        format!(r#"<ip><access-list><standard in="acl"><name>A</name>{entries}</standard></access-list></ip>"#)
    };
    let switch = switch();
    switch.edit(&native(&acl(&[(10, 1), (20, 2)]))).unwrap();
    let mut client = Client::of(&switch).await;
    client.stage(&acl(&[(30, 1), (40, 4)])).await;
    client.ok(COMMIT).await;
    assert_eq!(switch.values("ip/access-list/standard/*/sequence"), ["10", "20", "40"]);
}
