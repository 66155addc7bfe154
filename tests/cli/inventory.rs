use std::fs;

use linecard_intent::yaml;
use linecard_test_support::repo_root;
use serde_json::json;

use crate::desk::Desk;

const COMMAND: &str = "inventory in.csv --credentials switch-login --labels site,role";

fn example(name: &str) -> String {
    fs::read_to_string(repo_root().join("examples/import").join(name)).unwrap()
}

#[test]
fn an_inventory_gives_the_same_devices_however_it_was_saved() {
    let (desk, csv) = (Desk::new(), example("switches.csv"));
    let (header, rows) = csv.split_once('\n').unwrap();
    let forms: [Vec<u8>; 8] = [
        csv.clone().into(),
        format!("\u{feff}sep=,\r\n{}", csv.replace(';', ",").replace('\n', "\r\n")).into(),
        format!("\u{feff}{}", csv.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        csv.replace('\n', "\r").into(),
        format!("Switches, all sites\n;;;;;\n\n{header}\n;;;;;\n# not yet racked\n{rows}{header}\n\n").into(),
        format!("{}\n{rows}", header.to_uppercase().replace(' ', "_"))
            .replace(';', " ; ")
            .replace("; \"", ";\"")
            .into(),
        csv.replace("ladder", "l?dder\nand keys").bytes().map(|byte| if byte == b'?' { 0xe4 } else { byte }).collect(),
        csv.replace("192.0.2.21", "=\"192.0.2.21\"").replace("leaf1", "\u{a0}Leaf1").into(),
    ];
    for (index, form) in forms.into_iter().enumerate() {
        desk.write("in.csv", form);
        assert_eq!(desk.run(COMMAND).exits(0).out, example("devices.yaml"), "form {index}");
    }
}

#[test]
fn columns_and_platforms_can_be_named_and_no_other_column_is_read() {
    let csv = "Box,Where,Kind,Port,Password,Secret,TLS pin\nA_1,[2001:db8::1]:8443,cisco_ios,,hunter2,hunter2,\nb,b.example,eos,443.0,,,sha256:ab\n";
    let named = "--column name=box --column address=where --column platform=kind --platform-alias cisco_ios=iosxe";
    let ran = Desk::new().pipe(csv, &format!("inventory - --credentials login -n lab {named}")).exits(0);
    let [one, other] = yaml::documents(&ran.out).unwrap().try_into().unwrap();
    assert_eq!(one["metadata"], json!({"name": "a-1", "namespace": "lab"}));
    assert_eq!(
        one["spec"],
        json!({"platform": "iosxe", "address": "2001:db8::1", "port": 8443, "credentialsRef": {"name": "login"}})
    );
    assert_eq!((&other["spec"]["port"], &other["spec"]["tls"]), (&json!(443), &json!({"pin": "sha256:ab"})));
    assert!(ran.err.contains("not used: Password, Secret") && !(ran.out + &ran.err).contains("hunter2"));
}

#[test]
fn a_comment_that_could_be_a_device_is_pointed_out() {
    let csv = "rack,name,ip,os\n# north\n7,a,192.0.2.1,eos\n#REF!,b,192.0.2.2,eos\n";
    let ran = Desk::new().pipe(csv, "inventory - --credentials login --labels rack").exits(0);
    assert_eq!(ran.err, "warning: (standard input):4: skipped, as it starts with #\n");
}

#[test]
fn every_bad_row_is_told_with_its_line_and_nothing_is_printed() {
    let csv = "name,ip,os\na,192.0.2.1,eos\n\nb,192.000.002.002,eos\nc,192.0.2.3,RouterOS\nA,192.0.2.4,eos\nd,192.0.2.1,eos\ne,,eos\nf,192.0.2.6,eos,x\nTotal: 7,,\n";
    let ran = Desk::new().pipe(csv, "inventory - --credentials login").exits(2);
    let expected = [
        "4: ip: \"192.000.002.002\" is not an IP address",
        "5: os: \"RouterOS\" is not one of",
        "6: line 2 also gives the name",
        "7: line 2 has the same address",
        "8: ip: this cell is empty",
        "9: the row has more cells",
        "10: the row has only one cell",
    ];
    assert_eq!((ran.out.as_str(), ran.err.lines().count()), ("", expected.len()), "{}", ran.err);
    for (line, expected) in ran.err.lines().zip(expected) {
        assert!(line.starts_with(&format!("error: (standard input):{expected}")), "{line}");
    }
}

#[test]
fn what_is_ambiguous_or_no_table_is_refused_with_the_cause() {
    for (csv, cause) in [
        ("name,ip,primary ip,os\n", "--column address=HEADING"),
        ("name,ip\na,192.0.2.1\n", "no column gives the platform"),
        ("\r\n", "the file is empty"),
        ("name,ip,os\n", "no row under the headings"),
        ("a,192.0.2.1,eos\n", "no row has headings"),
        ("name,ip,os,note\na,192.0.2.1,eos,\"open\nb,192.0.2.2,eos,\n", "line 2 is never closed"),
        ("PK\u{3}\u{4}", "save the sheet as CSV"),
    ] {
        Desk::new().pipe(csv, "inventory - --credentials login").fails_once("(standard input)", cause);
    }
}
