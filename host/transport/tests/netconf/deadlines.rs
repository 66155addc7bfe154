use std::fs;
use std::net::Ipv4Addr;
use std::time::Duration;

use linecard_test_support::eventually;
use linecard_transport::netconf::Session;
use linecard_transport::{Deadline, Deadlines, Error, Target};
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::time::sleep;

use crate::device::{Device, PATIENT, loopback, pair};
use crate::peer::{BASE_1_0, BASE_1_1, OK, Peer, RUNNING, alongside};

const SHORT: Duration = Duration::from_millis(200);
const MIB: usize = 1 << 20;

fn timeout(deadline: Deadline, after: Duration) -> Error {
    Error::Timeout { deadline, after }
}

fn tasks() -> usize {
    Handle::current().metrics().num_alive_tasks()
}

async fn until_equal<T: PartialEq + std::fmt::Debug>(what: &str, read: impl Fn() -> T, expected: T) {
    eventually(what, async || Some(read()).filter(|found| *found != expected).map_or(Ok(()), Err)).await;
}

/// Hundredths of a second that this thread, and so this test's whole runtime, has spent on a core.
fn cpu_ticks() -> u64 {
    let stat = fs::read_to_string("/proc/thread-self/stat").unwrap();
    let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
    fields.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

/// Answers a request after `spaces` times 50 ms, and is never silent for longer than that.
async fn dribble(peer: &mut Peer, spaces: usize) {
    peer.request().await;
    for _ in 0..spaces {
        peer.write(" ").await;
        sleep(Duration::from_millis(50)).await;
    }
    peer.send(peer.reply("<data/>")).await;
}

#[tokio::test]
async fn the_connect_deadline_covers_the_banner_and_the_hello() {
    let silent = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let no_hello = Device::start(|_| {}).await;
    let deadlines = Deadlines { connect: SHORT * 5, idle: SHORT, ..PATIENT };
    for target in [loopback(silent.local_addr().unwrap().port()), no_hello.target()] {
        let error = Session::connect(&Target { deadlines, ..target }).await.unwrap_err();
        assert_eq!(error, timeout(Deadline::Connect, deadlines.connect));
    }
    until_equal("the socket is closed", || no_hello.open_connections(), 0).await;
}

#[tokio::test]
async fn silence_meets_the_idle_deadline() {
    let (mut session, mut peer) = pair(&[BASE_1_1], Deadlines { idle: SHORT * 5, ..PATIENT }).await;
    assert_eq!(session.get("<a/>").await, Err(timeout(Deadline::Idle, SHORT * 5)));
    assert!(!session.is_open());
    assert_matches!(session.get("<b/>").await, Err(Error::Unreachable(_)));
    assert_eq!([peer.request().await, peer.request().await], [Some("get a".into()), None]);
}

#[tokio::test]
async fn a_slow_reply_may_outlast_the_idle_deadline() {
    let (mut session, mut peer) = pair(&[BASE_1_0], Deadlines { idle: Duration::from_secs(2), ..PATIENT }).await;
    assert!(alongside(session.get("<a/>"), dribble(&mut peer, 60)).await.unwrap().starts_with("<data"));
}

#[tokio::test]
async fn an_endless_trickle_meets_the_operation_deadline() {
    let (mut session, mut peer) = pair(&[BASE_1_0], Deadlines { operation: SHORT, ..PATIENT }).await;
    let outcome = alongside(session.get("<a/>"), dribble(&mut peer, usize::MAX)).await;
    assert_eq!(outcome, Err(timeout(Deadline::Operation, SHORT)));
    assert!(!session.is_open());
}

#[tokio::test]
async fn the_largest_deadlines_do_not_overflow() {
    let never =
        Deadlines { connect: Duration::MAX, idle: Duration::MAX, operation: Duration::MAX, lock: Duration::MAX };
    let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING], never).await;
    assert_eq!(peer.serve(session.lock(), |_| OK.into()).await.0, Ok(()));
}

#[tokio::test]
async fn a_write_that_stalls_waits_idly_and_then_times_out() {
    let config = format!("<a>{}</a>", "x".repeat(8 * MIB));
    let idle = Duration::from_secs(4);
    // A small window stalls SSH's flow control, and a large one stalls TCP's.
    for window in [64 << 10, 64 << 20] {
        let device = Device::start(|config| (config.window_size, config.channel_buffer_size) = (window, 1)).await;
        let baseline = tasks();
        let target = Target { deadlines: Deadlines { idle, ..PATIENT }, ..device.target() };
        let (mut session, mut peer) = device.connect(&target, &[BASE_1_1, RUNNING]).await;
        peer.serve(session.lock(), |_| OK.into()).await.0.unwrap();

        let mut rested = false;
        let stall = async {
            peer.swallow(MIB).await;
            while !rested {
                let before = cpu_ticks();
                sleep(SHORT).await;
                rested = cpu_ticks() == before;
            }
        };
        assert_eq!(alongside(session.edit_config(&config), stall).await, Err(timeout(Deadline::Idle, idle)));
        assert!(rested, "the runtime never went idle");

        until_equal("only the stalled device's two tasks are left", tasks, baseline + 2).await;
        drop(peer);
        until_equal("the socket is closed", || device.open_connections(), 0).await;
    }
}

#[tokio::test]
async fn closing_200_sessions_to_a_mute_device_leaves_nothing_behind() {
    let device = Device::start(|_| {}).await;
    let baseline = tasks();
    let target = Target { deadlines: Deadlines { idle: SHORT * 5, ..PATIENT }, ..device.target() };
    let mut closing = tokio::task::JoinSet::new();
    let mut mute = Vec::new();
    for _ in 0..200 {
        let (session, peer) = device.connect(&target, &[BASE_1_1]).await;
        mute.push(peer);
        closing.spawn(session.close());
    }
    closing.join_all().await;
    until_equal("sockets and tasks are back to baseline", || (device.open_connections(), tasks()), (0, baseline)).await;
}

#[tokio::test]
async fn a_cancelled_request_closes_the_session_at_once() {
    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    tokio::select! {
        outcome = session.get("<a/>") => panic!("nobody answered, yet: {outcome:?}"),
        _ = peer.request() => {}
    }
    assert!(!session.is_open());
    assert_eq!(peer.request().await, None);
}

#[tokio::test]
async fn dropping_a_session_closes_its_socket() {
    let (session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    drop(session);
    assert_eq!(peer.request().await, None);
}

#[tokio::test]
async fn a_session_that_the_device_ends_is_not_open() {
    let (session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    peer.end().await;
    until_equal("the session knows", || session.is_open(), false).await;

    let (mut session, mut peer) = pair(&[BASE_1_1], PATIENT).await;
    let hang_up = async {
        peer.request().await;
        peer.end().await;
    };
    assert_matches!(alongside(session.get("<a/>"), hang_up).await, Err(Error::Unreachable(_)));
}

#[tokio::test]
async fn keepalives_find_a_peer_that_died_between_requests() {
    let device = Device::start(|_| {}).await;
    let relay = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let deadlines = Deadlines { idle: SHORT * 5, ..PATIENT };
    let target = Target { deadlines, ..loopback(relay.local_addr().unwrap().port()) };
    let mut far = tokio::net::TcpStream::connect((Ipv4Addr::LOCALHOST, device.target().port)).await.unwrap();
    let mut near = None;
    let relaying =
        async { tokio::io::copy_bidirectional(near.insert(relay.accept().await.unwrap().0), &mut far).await };

    // The relay stops here, with both of its sockets still open.
    let (session, _peer) = alongside(device.connect(&target, &[BASE_1_1]), relaying).await;
    assert!(session.is_open());
    until_equal("the session knows", || session.is_open(), false).await;
}
