//! How the other subcommands reach a running lab: one JSON request and one reply for each connection.
//!
//! It is TCP with a token, because the path of a Unix socket may be only about a hundred bytes long.

use std::collections::BTreeMap;
use std::io::{self, Read as _, Write as _};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::{fs, thread};

use anyhow::{Context as _, Result, anyhow, ensure};
use linecard_lab::{Device, Fault};
use serde::{Deserialize, Serialize};

pub(crate) const FILE: &str = "control.json";
const LARGEST_REQUEST: u64 = 128 << 20;

pub(crate) type Devices = BTreeMap<String, Box<dyn Device>>;

#[derive(Deserialize, Serialize)]
pub(crate) enum Action {
    Show,
    Startup,
    Edit(String),
    Load(String),
    Stats,
    Fault(Fault),
    Payloads,
    LastRead,
}

#[derive(Deserialize, Serialize)]
struct Endpoint {
    address: SocketAddr,
    token: String,
}

#[derive(Deserialize, Serialize)]
struct Request {
    token: String,
    device: String,
    action: Action,
}

/// What to print, or why not.
type Reply = Result<String, String>;

pub(crate) fn ask(dir: &Path, device: &str, action: Action) -> Result<String> {
    let connect = || -> io::Result<_> {
        let Endpoint { address, token } = serde_json::from_slice(&fs::read(dir.join(FILE))?)?;
        Ok((TcpStream::connect(address)?, token))
    };
    let (mut stream, token) = connect().with_context(|| format!("no lab is up in {}", dir.display()))?;
    let request = serde_json::to_vec(&Request { token, device: device.to_owned(), action })?;
    ensure!(request.len() as u64 <= LARGEST_REQUEST, "the payload is larger than {} MiB", LARGEST_REQUEST >> 20);
    let exchange = move || -> io::Result<Reply> {
        stream.write_all(&request)?;
        stream.shutdown(Shutdown::Write)?;
        Ok(serde_json::from_str(&io::read_to_string(stream)?)?)
    };
    let reply = exchange().with_context(|| format!("the lab in {} did not answer", dir.display()))?;
    reply.map_err(|cause| anyhow!("{device}: {cause}"))
}

/// Answers in the background for as long as the process lives.
pub(crate) fn serve(dir: &Path, devices: Arc<Devices>) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("could not listen on loopback")?;
    let endpoint = Endpoint { address: listener.local_addr()?, token: format!("{:032x}", rand::random::<u128>()) };
    linecard_lab::write_private(&dir.join(FILE), &serde_json::to_string(&endpoint)?, 0o600)?;
    let lab = Arc::new(Lab { token: endpoint.token, devices });
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let lab = lab.clone();
            thread::spawn(move || lab.answer(stream));
        }
    });
    Ok(())
}

struct Lab {
    token: String,
    devices: Arc<Devices>,
}

impl Lab {
    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = serde_json::from_str(&io::read_to_string((&stream).take(LARGEST_REQUEST))?)?;
        let reply: Reply = self.carry_out(request).map_err(|error| format!("{error:#}"));
        stream.write_all(&serde_json::to_vec(&reply)?)
    }

    fn carry_out(&self, request: Request) -> Result<String> {
        ensure!(request.token == self.token, "another lab now has this port");
        let device = self.devices.get(&request.device).context("the lab has no device of this name")?;
        match request.action {
            Action::Show => return Ok(device.show()),
            Action::Startup => return Ok(device.startup()),
            Action::Stats => return Ok(serde_json::to_string_pretty(&device.stats())? + "\n"),
            Action::Payloads => return Ok(serde_json::to_string(&device.payloads())?),
            Action::LastRead => return Ok(device.last_read()),
            Action::Edit(payload) => device.edit(&payload)?,
            Action::Load(config) => device.load(&config)?,
            Action::Fault(fault) => device.fault(fault)?,
        }
        Ok(String::new())
    }
}
