//! Against an API server of a few lines, which keeps objects by path and checks resourceVersions.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use http::{Method, Request, Response};
use kube::client::Body;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::*;
use crate::cache::Cache;
use crate::fixtures::device;

#[derive(Default)]
struct Server {
    objects: BTreeMap<String, Value>,
    version: u32,
}

impl Server {
    fn answer(&mut self, method: &Method, path: &str, mut body: Value) -> Result<Value, u16> {
        let path = match body["metadata"]["name"].as_str() {
            Some(name) if method == Method::POST => format!("{path}/{name}"),
            _ => path.to_owned(),
        };
        let version = |object: &Value| object["metadata"]["resourceVersion"].clone();
        match *method {
            Method::GET if path.ends_with("chunks") => Ok(json!({"metadata": {}, "items": self.chunks()})),
            Method::GET => self.objects.get(&path).cloned().ok_or(404),
            Method::DELETE => self.objects.remove(&path).ok_or(404),
            _ if self.objects.get(&path).map(version).unwrap_or_default() != version(&body) => Err(409),
            _ => {
                self.version += 1;
                body["metadata"]["resourceVersion"] = json!(self.version.to_string());
                self.objects.insert(path, body.clone());
                Ok(body)
            }
        }
    }

    fn chunks(&self) -> Vec<&Value> {
        self.objects.values().filter(|object| object["kind"] == "DeviceLedgerChunk").collect()
    }
}

fn cluster() -> (Cluster, Arc<Mutex<Server>>) {
    let server = Arc::new(Mutex::new(Server::default()));
    let shared = server.clone();
    let service = tower::service_fn(move |request: Request<Body>| {
        let server = shared.clone();
        async move {
            let (head, body) = request.into_parts();
            let body = serde_json::from_slice(&body.collect_bytes().await.unwrap()).unwrap_or_default();
            let answer = server.lock().answer(&head.method, head.uri.path(), body);
            let (code, body) =
                answer.map_or_else(|code| (code, json!({"code": code, "status": "Failure"})), |it| (200, it));
            Ok::<_, Infallible>(
                Response::builder().status(code).body(Body::from(body.to_string().into_bytes())).unwrap(),
            )
        }
    });
    let charge = Arc::new(crate::shard::Charge::new(Default::default(), Default::default()));
    (Cluster { client: kube::Client::new(service, "default"), cache: Arc::new(Cache::new().0), charge }, server)
}

/// Bytes that fill this many slices and a little more, no two slices alike.
fn ledger(slices: usize, seed: usize) -> Vec<u8> {
    (0..slices * SLICE_BYTES + 3).map(|at| u8::try_from(at / SLICE_BYTES + seed).unwrap()).collect()
}

#[tokio::test]
async fn a_ledger_grows_and_shrinks_and_leaves_no_stale_chunk() {
    let ((cluster, server), device) = (cluster(), device("d"));
    let mut store = ClusterLedger::new(&cluster, &device);
    assert_eq!(store.load().await.unwrap(), None);
    for (slices, seed) in [(0, 0), (2, 0), (2, 0), (1, 7), (0, 0)] {
        store.store(&ledger(slices, seed)).await.unwrap();
        assert!(ClusterLedger::new(&cluster, &device).load().await.unwrap() == Some(ledger(slices, seed)));
        assert_eq!(server.lock().chunks().len(), slices);
    }
}

#[tokio::test]
async fn the_second_of_two_writers_fails_and_harms_nothing() {
    let ((cluster, _server), device) = (cluster(), device("d"));
    for seed in [0, 10] {
        let [mut first, mut second] = [(); 2].map(|()| ClusterLedger::new(&cluster, &device));
        first.load().await.unwrap();
        second.load().await.unwrap();
        first.store(&ledger(1, seed)).await.unwrap();
        second.store(&ledger(1, seed + 5)).await.unwrap_err();
        assert!(second.load().await.unwrap() == Some(ledger(1, seed)));
    }
}

#[tokio::test]
async fn a_damaged_ledger_is_an_error_and_never_an_empty_one() {
    type Harm = fn(&mut BTreeMap<String, Value>);
    let cases: [(Harm, &str); 3] = [
        (|objects| drop(objects.pop_first()), "is missing"),
        (|objects| objects.last_entry().unwrap().get_mut()["spec"]["data"] = json!("AAAA"), "does not match"),
        (|objects| objects.last_entry().unwrap().get_mut()["spec"]["format"] = json!(2), "has format 2"),
    ];
    for (harm, expected) in cases {
        let ((cluster, server), device) = (cluster(), device("d"));
        let mut store = ClusterLedger::new(&cluster, &device);
        store.store(&ledger(1, 0)).await.unwrap();
        harm(&mut server.lock().objects);
        let error = store.load().await.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[tokio::test]
async fn a_new_device_of_an_old_name_starts_afresh() {
    let ((cluster, _server), old, mut new) = (cluster(), device("d"), device("d"));
    new.metadata.uid = Some("new".to_owned());
    ClusterLedger::new(&cluster, &old).store(b"old").await.unwrap();
    let mut store = ClusterLedger::new(&cluster, &new);
    assert_eq!(store.load().await.unwrap(), None);
    store.store(b"new").await.unwrap();
    assert_eq!(store.load().await.unwrap().unwrap(), b"new");
}
