//! Against netconfd behind OpenSSH.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use linecard_test_support::{Netconfd, eventually, run, tool};
use linecard_transport::netconf::{Abilities, Notifications, Session, Subscription};
use linecard_transport::{Credential, Deadlines, Error, Target};
use russh::keys::ssh_key::LineEnding;
use tokio::sync::Mutex;

use crate::device::{PATIENT, key, loopback};

const YANG: &str = include_str!("rings.yang");
const RINGS: &str = "urn:linecard:test:rings";
const LONG: Duration = Duration::from_secs(600);

fn target(server: &Netconfd) -> Target {
    Target {
        username: Netconfd::USERNAME.into(),
        credential: Credential::Key { pem: server.private_key.clone(), passphrase: None },
        host_key: Some(server.host_key.clone()),
        ..loopback(server.port)
    }
}

async fn connect(server: &Netconfd) -> Session {
    Session::connect(&target(server)).await.unwrap()
}

async fn stage(session: &mut Session, id: u16, name: &str) -> Result<(), Error> {
    session.lock().await?;
    session.edit_config(&ring(id, name)).await
}

fn ring(id: u16, name: &str) -> String {
    format!("<rings xmlns='{RINGS}'><ring><id>{id}</id><name>{name}</name></ring></rings>")
}

/// Has ncclient edit the candidate with no lock, which our client cannot be made to do. Returns the candidate.
fn as_careless_client(server: &Netconfd, config: &str) -> String {
    let login = [&server.port.to_string(), Netconfd::USERNAME, Netconfd::PASSWORD];
    run(Command::new(tool("python")).args(["-c", include_str!("careless.py")]).args(login).arg(config))
}

/// The names in the running configuration.
async fn names(session: &mut Session) -> Vec<String> {
    let data = session.get_config(&format!("<rings xmlns='{RINGS}'/>")).await.unwrap();
    let document = roxmltree::Document::parse(&data).unwrap();
    let names = document.descendants().filter(|node| node.has_tag_name((RINGS, "name")));
    names.map(|node| node.text().unwrap().trim().to_owned()).collect()
}

async fn until_names(session: &mut Session, expected: &[&str]) {
    eventually("the device has rolled back", async || {
        // netconfd looks at its timers only after a second with no request.
        tokio::time::sleep(Duration::from_millis(1500)).await;
        let found = names(session).await;
        if found == expected { Ok(()) } else { Err(found) }
    })
    .await;
}

#[tokio::test]
async fn openssh_takes_the_right_password_or_key_and_no_other() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    let sealed = russh::keys::decode_secret_key(&server.private_key, None).unwrap();
    let sealed = sealed.encrypt(&mut rand::rng(), "open sesame").unwrap().to_openssh(LineEnding::LF).unwrap();
    let stranger = key(1).to_openssh(LineEnding::LF).unwrap();
    let login = async |credential| Session::connect(&Target { credential, ..target(&server) }).await;

    let by_key = Credential::Key { pem: sealed.to_string(), passphrase: Some("open sesame".into()) };
    for right in [Credential::Password(Netconfd::PASSWORD.into()), by_key] {
        let mut session = login(right).await.unwrap();
        assert_eq!(names(&mut session).await, [""; 0]);
        session.close().await;
    }
    for wrong in [Credential::Password("wrong".into()), Credential::Key { pem: stranger.to_string(), passphrase: None }]
    {
        assert_matches!(login(wrong).await, Err(Error::LoginRejected { .. }));
    }
}

#[tokio::test]
async fn locks_edits_and_commits() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    let mut session = connect(&server).await;
    assert_eq!(session.abilities(), Abilities { atomic: true, rollback_timer: true });

    stage(&mut session, 1, "R&amp;D").await.unwrap();
    assert_eq!(names(&mut session).await, [""; 0]);
    session.commit(None).await.unwrap();
    session.unlock().await.unwrap();
    assert_eq!(names(&mut session).await, ["R&D"]);

    let error = stage(&mut session, 101, "out of range").await.unwrap_err();
    assert!(error.to_string().starts_with("the device refused the request: invalid-value"), "{error}");
    stage(&mut session, 2, "abandoned").await.unwrap();
    session.unlock().await.unwrap();
    assert_eq!(names(&mut session).await, ["R&D"]);

    session.lock().await.unwrap();
    session.edit_config(&format!("<rings xmlns='{RINGS}' nc:operation='remove'/>")).await.unwrap();
    session.commit(None).await.unwrap();
    assert_eq!(names(&mut session).await, [""; 0]);
}

#[tokio::test]
async fn a_commit_stays_only_if_it_is_confirmed() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    let mut session = connect(&server).await;
    stage(&mut session, 1, "confirmed").await.unwrap();
    session.commit(Some(LONG)).await.unwrap();
    session.confirm().await.unwrap();

    stage(&mut session, 2, "cancelled").await.unwrap();
    session.commit(Some(LONG)).await.unwrap();
    assert_eq!(names(&mut session).await, ["confirmed", "cancelled"]);
    session.cancel_commit().await.unwrap();
    assert_eq!(names(&mut session).await, ["confirmed"]);

    stage(&mut session, 3, "dropped").await.unwrap();
    session.commit(Some(LONG)).await.unwrap();
    drop(session);
    until_names(&mut connect(&server).await, &["confirmed"]).await;
}

#[tokio::test]
async fn a_confirmed_commit_expires() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    let timer = Duration::from_secs(5);
    let mut session = connect(&server).await;
    stage(&mut session, 1, "expiring").await.unwrap();
    session.commit(Some(timer)).await.unwrap();
    assert_eq!(names(&mut session).await, ["expiring"]);

    until_names(&mut session, &[]).await;
    assert_eq!(session.confirm().await, Err(Error::ConfirmedTooLate(timer)));
    session.unlock().await.unwrap();
    assert!(session.is_open());
    assert_eq!(names(&mut session).await, [""; 0]);
}

#[tokio::test]
async fn another_sessions_staged_edits_are_neither_committed_nor_discarded() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    let mut theirs = connect(&server).await;
    stage(&mut theirs, 1, "theirs").await.unwrap();

    let deadlines = Deadlines { lock: Duration::from_millis(300), ..PATIENT };
    let mut ours = Session::connect(&Target { deadlines, ..target(&server) }).await.unwrap();
    assert_matches!(stage(&mut ours, 2, "ours").await, Err(Error::Busy(refusal)) if refusal.reasons[0].holder.is_some());
    ours.close().await;
    assert_eq!(names(&mut theirs).await, [""; 0]);

    theirs.commit(None).await.unwrap();
    assert_eq!(names(&mut theirs).await, ["theirs"]);
}

#[tokio::test]
async fn an_edit_staged_with_no_lock_never_rides_on_our_commit() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    let deadlines = Deadlines { lock: Duration::from_millis(300), ..PATIENT };
    let mut ours = Session::connect(&Target { deadlines, ..target(&server) }).await.unwrap();
    stage(&mut ours, 1, "ours").await.unwrap();
    assert!(as_careless_client(&server, &ring(2, "oops")).starts_with("refused"));
    ours.commit(None).await.unwrap();
    ours.unlock().await.unwrap();
    assert_eq!(names(&mut ours).await, ["ours"]);

    assert!(as_careless_client(&server, &ring(2, "oops")).contains("oops"));
    assert_matches!(stage(&mut ours, 3, "later").await, Err(Error::Busy(_)));
    ours.unlock().await.unwrap();
    assert_eq!(names(&mut ours).await, ["ours"]);
    assert!(as_careless_client(&server, &ring(4, "more")).contains("oops"));
}

#[tokio::test]
async fn a_request_straight_after_the_hello_is_answered() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    for _ in 0..10 {
        let mut session = connect(&server).await;
        assert_eq!(names(&mut session).await, [""; 0]);
        session.lock().await.unwrap();
        session.close().await;
    }
}

#[tokio::test]
async fn a_subscribed_session_hears_of_a_commit_and_still_takes_requests() {
    let Some(server) = Netconfd::start(YANG).await else { return };
    let listener = Arc::new(Mutex::new(connect(&server).await));
    let wanted = Notifications { stream: "NETCONF".into(), names: vec!["netconf-config-change".into()] };
    let mut changes = Subscription::open(&listener, &wanted).await.unwrap();

    let mut other = connect(&server).await;
    stage(&mut other, 1, "theirs").await.unwrap();
    other.commit(None).await.unwrap();
    tokio::time::timeout(PATIENT.operation, changes.next()).await.unwrap().unwrap();
    assert_eq!(names(&mut *listener.lock().await).await, ["theirs"]);

    drop(server);
    assert!(matches!(changes.next().await, Err(Error::Unreachable(_))));
}
