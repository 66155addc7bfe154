use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use linecard_test_support::{Answer, Asked, Authority, GnmiServer, WebServer};
use linecard_transport::https::{Carrier, EnableSlot, LoginRequest, MAX_REPLY_BYTES, Request, Scheme, Session};
use linecard_transport::https::{TokenLogin, TokenRequest};
use linecard_transport::tls::{Target, Trust};
use linecard_transport::{Deadline, Deadlines, Error};
use serde_json::{Value, json};

use crate::{LOOPBACK, target, with_password};

const BASIC: &str = "Basic b3BlcmF0b3I6b3BlbiBzZXNhbWU=";
const LONG: Duration = Duration::from_secs(3600);

async fn serve(answer: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> (WebServer, Target) {
    let server = WebServer::start(&Authority::generate().issue(LOOPBACK), answer).await;
    let target = target(server.port, Trust::Anyone);
    (server, target)
}

/// Only the newest token is good, so adding to the counter expires it. A good request gets its cookie echoed.
async fn serve_tokens() -> (WebServer, Target, Arc<AtomicU32>) {
    let counter = Arc::new(AtomicU32::default());
    let newest = Arc::clone(&counter);
    let token = |number| format!("long+token/{number}=");
    let (server, target) = serve(move |asked| {
        let issue = || Answer::Status(200, json!({"data": [token(newest.fetch_add(1, Relaxed) + 1)]}).to_string());
        let is_known = asked.header("cookie") == format!("Session={}", token(newest.load(Relaxed)));
        let credential = json!({"name": GnmiServer::USERNAME, "word": GnmiServer::PASSWORD});
        match asked.line.as_str() {
            "POST /in.json" if serde_json::from_str::<Value>(&asked.body).unwrap() == credential => issue(),
            "GET /renew.json" if is_known => issue(),
            "POST /shell" if asked.header("authorization") == BASIC => Answer::Status(200, String::new()),
            line if is_known && line != "GET /private" => Answer::Status(200, asked.header("cookie").into()),
            _ => Answer::Status(403, String::new()),
        }
    })
    .await;
    (server, target, counter)
}

fn by_token(refresh_after: Duration) -> Scheme {
    let request = |path: &str, body| LoginRequest { location: path.parse().unwrap(), body };
    let step = |path, body| TokenRequest { request: request(path, body), token_at: "/data/0".into() };
    let token = TokenLogin {
        login: step("/in.json", Some(json!({"name": "$username", "word": "$password"}))),
        refresh: Some(step("/renew.json", None)),
        logout: Some(request("/out.json", Some(json!(["$username"])))),
        refresh_after,
        carrier: Carrier::Cookie("Session".into()),
        basic_paths: vec!["/shell".parse().unwrap()],
    };
    Scheme { token: Some(token), ..Scheme::default() }
}

fn get(path: &str) -> Request {
    Request::get(path.parse().unwrap())
}

fn post(path: &str, body: &Value) -> Request {
    Request::post(path.parse().unwrap(), body.to_string())
}

#[tokio::test]
async fn a_token_is_fetched_carried_hidden_and_given_back() {
    let (server, target, _) = serve_tokens().await;
    let session = Session::connect(&target, &by_token(LONG)).await.unwrap();
    let response = session.send(&get(r#"/ports/port-[1/1] #.json?filter=eq(a.b,"c")"#)).await.unwrap();
    assert_eq!((response.status, response.body.as_str()), (200, "Session=(secret)"));
    assert_eq!(session.send(&post("/shell", &json!([]))).await.unwrap().status, 200);
    for path in ["/in.json", "/v2/RENEW.xml", "/%6fut"] {
        assert!(matches!(session.send(&get(path)).await, Err(Error::InvalidRequest(_))), "{path}");
    }
    session.close().await;
    let read = "GET /ports/port-[1/1]%20%23.json?filter=eq(a.b,%22c%22)";
    assert_eq!(server.take_lines(), ["POST /in.json", read, "POST /shell", "POST /out.json"]);
}

#[tokio::test]
async fn an_old_token_is_refreshed_and_a_failed_refresh_logs_in() {
    let (server, target, counter) = serve_tokens().await;
    let session = Session::connect(&target, &by_token(Duration::ZERO)).await.unwrap();
    assert_eq!(session.send(&get("/a")).await.unwrap().status, 200);
    assert_eq!(server.take_lines(), ["POST /in.json", "GET /renew.json", "GET /a"]);
    counter.fetch_add(1, Relaxed);
    assert_eq!(session.send(&get("/a")).await.unwrap().status, 200);
    assert_eq!(server.take_lines(), ["GET /renew.json", "POST /in.json", "GET /a"]);
}

#[tokio::test]
async fn a_token_that_is_turned_away_brings_one_new_login() {
    let (server, target, counter) = serve_tokens().await;
    let session = Session::connect(&target, &by_token(LONG)).await.unwrap();
    server.take();
    counter.fetch_add(1, Relaxed);
    assert_eq!(session.send(&post("/a", &json!({}))).await.unwrap().status, 200);
    assert_eq!(server.take_lines(), ["POST /a", "POST /in.json", "POST /a"]);
    assert_eq!(session.send(&get("/private")).await.unwrap().status, 403);
    assert_eq!(server.take_lines(), ["GET /private", "POST /in.json", "GET /private"]);
    assert_eq!(session.failure(), None);
}

#[tokio::test]
async fn a_rejected_password_is_told_apart_and_sent_once() {
    let rejected = Error::LoginRejected { username: GnmiServer::USERNAME.into() };
    let (server, target, _) = serve_tokens().await;
    let outcome = Session::connect(&with_password(target, r#"a","b":"$username"#), &by_token(LONG)).await;
    assert_eq!(outcome.err(), Some(rejected.clone()));
    let [login] = server.take().try_into().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&login.body).unwrap()["word"], r#"a","b":"$username"#);

    let (server, target) = serve(|_| Answer::Status(401, String::new())).await;
    let session = Session::connect(&target, &Scheme::default()).await.unwrap();
    for _ in 0..3 {
        assert_eq!(session.send(&get("/a")).await, Err(rejected.clone()));
    }
    assert_eq!((server.take().len(), session.failure()), (1, Some(rejected)));
}

#[tokio::test]
async fn a_login_that_fails_in_another_way_is_not_a_rejection_and_is_not_quoted() {
    for (status, expected) in [(503, "busy: HTTP 503 at login"), (200, "no usable token at /data/0")] {
        let (_server, target) = serve(move |asked| Answer::Status(status, asked.body.clone())).await;
        let failure = Session::connect(&target, &by_token(LONG)).await.err().unwrap().to_string();
        assert!(failure.contains(expected) && !failure.contains("sesame"), "{failure}");
    }
}

#[tokio::test]
async fn the_enable_password_goes_into_its_slot_and_nowhere_else() {
    let (server, mut target) = serve(|_| Answer::Status(200, String::new())).await;
    let (placeholder, filled) = (json!("enable"), json!({"cmd": "enable", "input": "$enable-password"}));
    let slot = EnableSlot { location: "/rpc".parse().unwrap(), at: "/cmds/0".into(), placeholder, filled };
    let scheme = Scheme { enable: Some(slot), ..Scheme::default() };
    let sent = async |session: &Session, path, body| {
        session.send(&post(path, &body)).await.unwrap();
        let [asked] = server.take().try_into().unwrap();
        assert_eq!(asked.header("authorization"), BASIC);
        serde_json::from_str::<Value>(&asked.body).unwrap()
    };
    let plain = json!({"cmds": ["enable", "enable", "$enable-password"]});
    assert_eq!(sent(&Session::connect(&target, &scheme).await.unwrap(), "/rpc", plain.clone()).await, plain);

    target.account.as_mut().unwrap().enable_password = Some("sec\"ond".into());
    let session = Session::connect(&target, &scheme).await.unwrap();
    let expected = json!({"cmds": [{"cmd": "enable", "input": "sec\"ond"}, "enable", "$enable-password"]});
    assert_eq!(sent(&session, "/rpc", plain.clone()).await, expected);
    for (path, body) in [("/other", plain), ("/rpc", json!({"cmds": [{"cmd": "banner", "input": "$enable-password"}]}))]
    {
        assert_eq!(sent(&session, path, body.clone()).await, body);
    }
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (second, _) = serve(|_| Answer::Status(200, String::new())).await;
    let elsewhere = format!("https://{LOOPBACK}:{}/", second.port);
    let (_first, target) = serve(move |_| Answer::Redirect(elsewhere.clone())).await;
    let session = Session::connect(&target, &Scheme::default()).await.unwrap();
    let refusal = session.send(&get("/a")).await.unwrap_err().to_string();
    assert!(refusal.contains("HTTP 307 Temporary Redirect: redirects are not followed"), "{refusal}");
    assert!(matches!(Session::connect(&target, &by_token(LONG)).await.err(), Some(Error::Refused(_))));
    assert_eq!(second.connections(), 0);
}

#[tokio::test]
async fn a_reply_is_bounded() {
    let (_server, target) = serve(|_| Answer::Status(200, "x".repeat(MAX_REPLY_BYTES + 1))).await;
    let session = Session::connect(&target, &Scheme::default()).await.unwrap();
    assert_eq!(session.send(&get("/a")).await.err(), Some(Error::TooLarge { limit: MAX_REPLY_BYTES }));
}

#[tokio::test]
async fn each_deadline_takes_effect_and_a_later_request_still_goes() {
    let after = Duration::from_secs(1);
    let (_server, target) =
        serve(|asked| if asked.body.is_empty() { Answer::Status(200, String::new()) } else { Answer::Never }).await;
    for (deadline, deadlines) in [
        (Deadline::Idle, Deadlines { idle: after, ..Deadlines::default() }),
        (Deadline::Operation, Deadlines { operation: after, ..Deadlines::default() }),
    ] {
        let session = Session::connect(&Target { deadlines, ..target.clone() }, &Scheme::default()).await.unwrap();
        assert_eq!(session.send(&post("/a", &json!({}))).await, Err(Error::Timeout { deadline, after }));
        assert!(session.failure().is_some());
        assert_eq!(session.send(&get("/abort")).await.unwrap().status, 200);
    }

    let mute = tokio::net::TcpListener::bind((LOOPBACK, 0)).await.unwrap();
    let deadlines = Deadlines { connect: after, ..Deadlines::default() };
    let target = Target { port: mute.local_addr().unwrap().port(), deadlines, ..target };
    let outcome = Session::connect(&target, &Scheme::default()).await;
    assert_eq!(outcome.err(), Some(Error::Timeout { deadline: Deadline::Connect, after }));
}
