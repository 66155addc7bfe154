use linecard_transport::Error;
use linecard_transport::netconf::{
    BASE_NAMESPACE, MAX_ATTRIBUTES, MAX_DEPTH, MAX_REPLY_BYTES, RpcName, Session, check_fragment,
};

use crate::device::{Device, PATIENT, pair};
use crate::peer::{BASE_1_0, BASE_1_1, OK, RUNNING, alongside, rpc_error};

const SAVE: &str = "<save xmlns='urn:t'/>";

fn nested(depth: usize) -> String {
    "<a>".repeat(depth) + &"</a>".repeat(depth)
}

/// The outcome of a read that is answered with `forge` of an ordinary reply, and whether the session survives it.
async fn read_answered(forge: impl FnOnce(String) -> Vec<u8>) -> (Result<String, Error>, bool) {
    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    let script = async {
        peer.request().await;
        peer.send(forge(peer.reply("<data>BODY</data>"))).await;
    };
    (alongside(session.get("<a/>"), script).await, session.is_open())
}

#[tokio::test]
async fn an_early_hello_is_answered_in_end_of_message_framing_and_the_session_is_reused() {
    for bases in [&[BASE_1_0][..], &[BASE_1_1], &[BASE_1_0, BASE_1_1]] {
        let (mut session, mut peer) = pair(bases, PATIENT).await;
        assert_eq!(session.capabilities(), bases);
        let work = async { [session.get_config("<a/>").await, session.get("<b/>").await] };
        let (replies, requests) = peer.serve(work, |_| "<data><t:a>é</t:a></data>".into()).await;

        assert_eq!(requests, ["get-config running a", "get b"]);
        let expected = format!(r#"<data xmlns="{BASE_NAMESPACE}" xmlns:t="urn:t"><t:a>é</t:a></data>"#);
        assert_eq!(replies, [Ok(expected.clone()), Ok(expected)]);
    }
}

#[tokio::test]
async fn a_device_that_sets_the_first_request_aside_is_nudged() {
    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    let script = async {
        peer.request().await;
        peer.more_input().await;
        peer.send(peer.reply("<data/>")).await;
    };
    alongside(session.get("<a/>"), script).await.unwrap();
    let work = async { session.get("<b/>").await.and(session.get("<c/>").await) };
    assert_eq!(peer.serve(work, |_| "<data/>".into()).await.1, ["get b", "get c"]);
}

#[tokio::test]
async fn a_bad_hello_is_an_error() {
    let device = Device::start(|_| {}).await;
    for (hello, message) in [
        ("<hello><capabilities/></hello>", "the device does not offer NETCONF 1.0 or 1.1"),
        ("<rpc-reply/>", "protocol error: the device did not begin with a hello"),
        ("<hello>", "protocol error: the device's hello is not acceptable XML: an element is not closed"),
    ] {
        let (outcome, _peer) = tokio::join!(async { Session::connect(&device.target()).await }, async {
            let mut peer = device.accept().await;
            peer.send(hello).await;
            peer
        });
        assert_eq!(outcome.unwrap_err().to_string(), message);
    }
}

#[tokio::test]
async fn equal_answers_to_an_rpc_are_equal_text() {
    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    let work = async { [session.rpc(SAVE).await, session.rpc(SAVE).await] };
    let (replies, _) = peer.serve(work, |_| "<t:result>saved</t:result>".into()).await;
    let expected =
        format!(r#"<rpc-reply xmlns="{BASE_NAMESPACE}" xmlns:t="urn:t"><t:result>saved</t:result></rpc-reply>"#);
    assert_eq!(replies, [Ok(expected.clone()), Ok(expected)]);
}

#[tokio::test]
async fn a_refusal_carries_everything_the_device_said_and_the_session_goes_on() {
    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    let fields = "<error-path> /t:a </error-path><error-message>5000 &gt; 4094 <![CDATA[<max>]]></error-message>\
        <error-info><t:detail><t:command>ring 5000</t:command></t:detail></error-info>";
    let errors = rpc_error("invalid-value", fields) + &rpc_error("in-use", "");
    let (outcome, _) = peer.serve(session.rpc(SAVE), |_| errors.clone()).await;

    let expected = "invalid-value: 5000 > 4094 <max> (error-path: /t:a, command: ring 5000); in-use";
    assert_matches!(outcome, Err(Error::Refused(refusal)) if refusal.to_string() == expected);
    assert!(session.is_open());
}

#[tokio::test]
async fn a_warning_is_not_a_failure() {
    let warning = rpc_error("operation-failed", "").replace(">error<", ">warning<");
    for body in [warning.clone(), warning + OK] {
        let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING], PATIENT).await;
        assert_eq!(peer.serve(session.lock(), |_| body.clone()).await.0, Ok(()));
    }
}

#[tokio::test]
async fn odd_but_readable_replies_are_read() {
    let prefixed =
        |_| format!("\u{feff}<n:rpc-reply xmlns:n='{BASE_NAMESPACE}' message-id='1'><n:data>é</n:data></n:rpc-reply>");
    let (data, _) = read_answered(|reply| prefixed(reply).into()).await;
    assert_eq!(data.unwrap(), format!(r#"<n:data xmlns:n="{BASE_NAMESPACE}">é</n:data>"#));

    let latin_1 = |reply: String| reply.bytes().map(|byte| if byte == b'O' { 0xd6 } else { byte }).collect();
    assert!(read_answered(latin_1).await.0.unwrap().ends_with(">B\u{fffd}DY</data>"));

    let logged_error = rpc_error("in-use", "");
    let (data, _) = read_answered(|reply| reply.replace("BODY", &logged_error).into()).await;
    assert!(data.unwrap().contains(&logged_error));
}

#[tokio::test]
async fn nonsense_is_a_protocol_error_that_closes_the_session() {
    let attributes: String = (0..MAX_ATTRIBUTES).map(|n| format!(" a{n}=''")).collect();
    for (part, replacement, cause) in [
        ("BODY", nested(100_000), "nest more than 128 deep"),
        ("BODY", format!("<a{attributes}/>"), "more than 512 attributes"),
        ("BODY", "<a></b>".into(), "not acceptable XML"),
        ("</rpc-reply>", String::new(), "not closed"),
        ("</rpc-reply>", "</rpc-reply><rpc-reply/>".into(), "one root"),
        ("<rpc-reply", "<!DOCTYPE a [<!ENTITY b 'c'>]><rpc-reply".into(), "document type"),
        ("rpc-reply", "notification".into(), "other than an rpc-reply"),
        (r#"message-id="1""#, "message-id='7'".into(), "does not answer request 1"),
        ("<data>BODY</data>", OK.into(), "neither <data> nor an error"),
    ] {
        let (outcome, is_open) = read_answered(|reply| reply.replace(part, &replacement).into()).await;
        assert_matches!(outcome, Err(Error::Protocol(text)) if text.contains(cause));
        assert!(!is_open);
    }
}

#[tokio::test]
async fn an_oversized_reply_is_refused_as_soon_as_it_is_announced() {
    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    let outcome = alongside(session.get("<a/>"), peer.write(format!("\n#{}\n", MAX_REPLY_BYTES + 1))).await;
    assert_eq!(outcome, Err(Error::TooLarge { limit: MAX_REPLY_BYTES }));
    assert!(!session.is_open());
}

#[test]
fn a_fragment_cannot_leave_its_envelope() {
    for good in ["", "<a/> <b nc:operation='remove'>&lt;/rpc&gt;<![CDATA[</rpc>]]></b>", &nested(MAX_DEPTH - 1)] {
        assert_eq!(check_fragment(good), Ok(()));
    }
    for bad in [
        "</config></edit-config><commit/><edit-config><config>",
        "</rpc><rpc>",
        "</rpc><!--",
        "<a b=']]>]]>'/>",
        "<!-- ]]>]]> -->",
        "<a>",
        "<a>&custom;</a>",
        "<a>\u{0}</a>",
        "<unbound:a/>",
        "<?xml version='1.0'?><a/>",
        "<?target?>",
        "<!DOCTYPE a><a/>",
        "loose text",
        &nested(100_000),
    ] {
        assert!(matches!(check_fragment(bad), Err(Error::InvalidRequest(_))), "{bad:.60}");
    }
}

#[tokio::test]
async fn rpc_sends_no_operation_of_netconf_itself() {
    assert_eq!(RpcName::of("<t:save xmlns:t='urn:t'/>").unwrap().to_string(), "{urn:t}save");
    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    for operation in [
        "<commit/>",
        "<nc:kill-session/>",
        "<commit xmlns=''/>",
        "<partial-lock xmlns='urn:ietf:params:xml:ns:netconf:partial-lock:1.0'/>",
        "<edit-data xmlns='urn:ietf:params:xml:ns:yang:ietf-netconf-nmda'/>",
        "<save xmlns='urn:t'/><commit/>",
        "",
    ] {
        let (outcome, requests) = peer.serve(session.rpc(operation), |_| OK.into()).await;
        assert!(matches!(outcome, Err(Error::InvalidRequest(_))), "{operation}");
        assert!(requests.is_empty());
    }
}
