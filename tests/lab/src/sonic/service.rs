//! Logins, Capabilities, Get and Set.

use std::sync::Arc;

use hyper::HeaderMap;
use hyper::body::Incoming;
use parking_lot::Mutex;
use prost::Message as _;
use serde_json::{Value, json};

use super::address::{Address, CONFIG_DB};
use super::database::{CLIENT, entry};
use super::grpc::{self, Code, Replies, Status};
use super::patch::{Action, Operation};
use super::proto::{self, GetRequest, GetResponse, Notification, Path, SetRequest, SetResponse, Update, UpdateResult};
use super::state::{Refusal, State};
use crate::Step;
use crate::calls::Call;
use crate::chassis::{Chassis, Passage};

const ENCODINGS: [i32; 3] = [proto::JSON, proto::JSON_IETF, proto::PROTO];
const PATCH_FAILED: &str = "Failed to apply patch due to:";

pub(super) struct Service {
    pub chassis: Arc<Chassis>,
    pub state: Mutex<State>,
}

/// One encoded message. With none, the connection closes.
type Answer = Result<Option<Vec<u8>>, Status>;

impl Service {
    pub(super) async fn answer(self: Arc<Self>, request: hyper::Request<Incoming>) -> Option<hyper::Response<Replies>> {
        let (mut head, mut body) = request.into_parts();
        let (call, (sender, response)) = (head.extensions.remove::<Call>()?, grpc::response());
        let method = head.uri.path().strip_prefix("/gnmi.gNMI/").unwrap_or_default();
        let answer = match (self.admit(&head.headers, method == "Set"), method) {
            (Err(status), _) => Err(status),
            (_, "Capabilities") => {
                let offer = self.chassis.pass(Step::Hello, "", |_| false, || Ok(capabilities())).await;
                conclude(offer, Vec::new)
            }
            (_, "Get") => self.get(&mut body).await,
            (_, "Set") => self.set(&mut body).await,
            (_, "Subscribe") => {
                tokio::spawn(async move {
                    let outcome = self.subscribe(&call, &mut body, &sender).await;
                    sender.finish(outcome).await;
                });
                return Some(response);
            }
            _ => Err(Code::Unimplemented.saying("unknown method")),
        };
        let outcome = match answer {
            Ok(message) => sender.send(message?).await,
            Err(status) => Err(status),
        };
        sender.finish(outcome).await;
        Some(response)
    }

    /// Every call is a login. TLS has already checked a client's certificate.
    fn admit(&self, metadata: &HeaderMap, writes: bool) -> Result<(), Status> {
        let said = |name| metadata.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let (by_certificate, config) = {
            let state = self.state.lock();
            (state.options.certificate_login, state.running())
        };
        let roles = entry(&config, "GNMI_CLIENT_CERT", CLIENT).and_then(|client| client.get("role")?.as_array());
        let is_right = if by_certificate {
            roles.is_some()
        } else {
            self.chassis.is_own_account(said("username"), said("password"))
        };
        if !self.chassis.admits(is_right) {
            return Err(Code::Unauthenticated.saying("Unauthenticated"));
        }
        if by_certificate && writes && !roles.into_iter().flatten().any(|role| role == "gnmi_config_db_readwrite") {
            return Err(Code::Unknown.saying(format!("{CLIENT} does not have write access")));
        }
        Ok(())
    }

    async fn get(&self, body: &mut Incoming) -> Answer {
        let request: GetRequest = grpc::receive(body).await?;
        let touches = |node: &str| request.path.iter().flat_map(|path| &path.elem).any(|element| element.name == node);
        let read = || {
            if request.data_type != 0 || !ENCODINGS.contains(&request.encoding) {
                return Err(Code::Unimplemented.saying("unsupported request type or encoding"));
            }
            let (prefix, mut notification) = (request.prefix.as_ref(), Vec::new());
            for path in &request.path {
                let value = self.look_up(&Address::new(prefix, path)?)?;
                notification.extend(value.map(|value| Notification::of(prefix, path, &value)));
            }
            Ok(GetResponse { notification }.encode_to_vec())
        };
        conclude(self.chassis.pass(Step::Read, "", touches, read).await, Vec::new)
    }

    /// An absent table gives nothing if another's name starts with its own, and is otherwise not found.
    pub(super) fn look_up(&self, Address { database, names, is_native }: &Address) -> Result<Option<Value>, Status> {
        let not_found = || Code::NotFound.saying(format!("no valid entry in {database} for {}", names.join("/")));
        let (serial, wiring) = (self.chassis.stats().serial, self.chassis.wiring());
        let state = self.state.lock();
        let table = names.first().map_or("", String::as_str);
        let whole = match database.as_str() {
            CONFIG_DB => {
                let config = state.running();
                config.iter().filter(|(name, _)| name.starts_with(table)).map(|(name, it)| (name, json!(it))).collect()
            }
            "STATE_DB" => state.state_db(&serial),
            "APPL_DB" => super::operational::application(&state.running(), &wiring),
            "COUNTERS_DB" => super::operational::counters(&state.running()),
            "OTHERS" if !is_native && table == "proc" => {
                json!({"proc": {"uptime": {"total": wiring.uptime(), "idle": 0}}})
            }
            "OTHERS" if !is_native => {
                json!({"osversion": {"build": {"build_version": state.options.release.build_version(), "error": ""}}})
            }
            _ => return Err(not_found()),
        };
        let step =
            |node: &Value, name: &String| node.get(name).or_else(|| node.get(name.parse::<usize>().ok()?)).cloned();
        let has_namesake = whole.as_object().into_iter().flatten().any(|(name, _)| name.starts_with(table));
        match names.iter().try_fold(whole, |node, name| step(&node, name)).filter(|value| *value != json!({})) {
            None if names.len() > 1 || *is_native && !has_namesake => Err(not_found()),
            found => Ok(found),
        }
    }

    async fn set(&self, body: &mut Incoming) -> Answer {
        let request: SetRequest = grpc::receive(body).await?;
        let (operations, named) = (operations(&request)?, Mutex::new(None));
        let touches = |node: &str| {
            let is_touched = operations.iter().any(|operation| operation.touches(node));
            *named.lock() = is_touched.then(|| node.to_owned());
            is_touched
        };
        let carry_out = || match self.state.lock().set(&operations) {
            Ok(()) => {
                self.chassis.count(|stats| (stats.commits, stats.saves) = (stats.commits + 1, stats.saves + 1));
                Ok(acknowledgement(&request))
            }
            // Only the first line of the error gets out, and the cause is on the next.
            Err(Refusal::Invalid) => {
                Err(patch_failed("Given patch will produce invalid config. Error: Data Loading Failed"))
            }
            Err(Refusal::Other(why)) => Err(patch_failed(&why)),
        };
        let passage = self.chassis.pass(Step::Edit, "", touches, carry_out).await;
        if let (Passage::Refuse, Some(node)) = (&passage, named.into_inner()) {
            self.state.lock().set_until(&operations, &node);
        }
        conclude(passage, || acknowledgement(&request))
    }
}

fn conclude(passage: Passage<Result<Vec<u8>, Status>>, acknowledgement: impl FnOnce() -> Vec<u8>) -> Answer {
    match passage {
        Passage::Done(outcome) => outcome.map(Some),
        Passage::Refuse => Err(Code::Unknown.saying("Error: a step of the request failed")),
        Passage::Busy => Err(Code::Unavailable.saying("Server connections are at capacity.")),
        Passage::Ignore => Ok(Some(acknowledgement())),
        Passage::Garbage => Ok(Some(b"\xff\xff not protobuf".into())),
        Passage::Drop => Ok(None),
    }
}

fn patch_failed(why: &str) -> Status {
    Code::Unknown.saying(format!("{PATCH_FAILED} {why}"))
}

fn capabilities() -> Vec<u8> {
    let model = proto::ModelData { name: "sonic-db".into(), organization: "SONiC".into(), version: "0.1.0".into() };
    let (supported_models, supported_encodings) = (vec![model], ENCODINGS.into());
    proto::CapabilityResponse { supported_models, supported_encodings, version: "0.7.0".into() }.encode_to_vec()
}

fn operations(request: &SetRequest) -> Result<Vec<Operation>, Status> {
    let operation = |path: &Path, action| match Address::new(request.prefix.as_ref(), path) {
        Ok(Address { database, names, is_native: true }) if database == CONFIG_DB => Ok(Operation { names, action }),
        Ok(Address { database, is_native: true, .. }) => Err(Code::Unknown.saying(format!("{database} is read-only"))),
        Err(status) if status.code == Code::NotFound => Err(status),
        _ => Err(Code::Unimplemented.saying("Translib write is disabled")),
    };
    let write = |update: &Update, action: fn(Value) -> Action| {
        let json = update.val.as_ref().and_then(|value| serde_json::from_slice(value.json_ietf_val.as_ref()?).ok());
        let value = json.ok_or_else(|| Code::Unknown.saying("Value encoding is not IETF JSON"))?;
        operation(&update.path.clone().unwrap_or_default(), action(value))
    };
    let deletes = request.delete.iter().map(|path| operation(path, Action::Remove));
    let replaces = request.replace.iter().map(|update| write(update, Action::Replace));
    deletes.chain(replaces).chain(request.update.iter().map(|update| write(update, Action::Add))).collect()
}

fn acknowledgement(request: &SetRequest) -> Vec<u8> {
    let deletes = request.delete.iter().map(|path| UpdateResult { path: Some(path.clone()), op: 1 });
    let writes = [(&request.replace, 2), (&request.update, 3)].into_iter();
    let writes = writes.flat_map(|(all, op)| all.iter().map(move |it| UpdateResult { path: it.path.clone(), op }));
    let response = deletes.chain(writes).collect();
    SetResponse { prefix: request.prefix.clone(), response, timestamp: proto::now() }.encode_to_vec()
}
