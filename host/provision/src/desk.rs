//! Answers switches, whichever server they came to.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http::HeaderMap;
use jiff::Timestamp;
use linecard_api::{Device, ProvisioningStatus};
use linecard_engine::Provider;
use linecard_sandbox::boot::{Gate, Kit};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::limit::Limiter;
use crate::protocol::{Config, ConfigRequest, News, Report, Welcome};
use crate::record::{Caller, Refusal};
use crate::service::Signpost;
use crate::strangers::Strangers;
use crate::{Fleet, FleetError, Identity, Kits, Recorded};

/// Against other replicas, and the operator's own status writes.
const WRITE_TRIES: usize = 5;
/// Password hashes are made to be dear in time and memory, and a token is good for many tries until one has ended.
const RENDERS_AT_ONCE: usize = 2;

#[derive(Debug)]
pub(crate) enum Denial {
    /// One answer for every cause, so that a stranger learns nothing of a Device.
    NotFound,
    BadToken,
    /// Asking again may work.
    Unavailable(FleetError),
}

impl<E: Into<FleetError>> From<E> for Denial {
    fn from(cause: E) -> Self {
        Self::Unavailable(cause.into())
    }
}

pub(crate) struct Desk<F> {
    fleet: F,
    signpost: Signpost,
    token_lifetime: Duration,
    kits: Kits,
    renders: Arc<Semaphore>,
    limiter: Mutex<Limiter>,
    strangers: Mutex<Strangers>,
}

impl<F: Fleet> Desk<F> {
    pub(crate) fn new(fleet: F, signpost: Signpost, token_lifetime: Duration) -> Self {
        let (kits, limiter, strangers) = Default::default();
        let renders = Arc::new(Semaphore::new(RENDERS_AT_ONCE));
        Self { fleet, signpost, token_lifetime, kits, renders, limiter, strangers }
    }

    pub(crate) fn admits(&self, from: IpAddr) -> bool {
        self.limiter.lock().admits(from, Instant::now())
    }

    /// `path` is only ever compared with the paths that providers gave. It names no file.
    pub(crate) async fn script(&self, from: IpAddr, path: &str, headers: &HeaderMap) -> Result<Arc<str>, Denial> {
        let path = path.strip_prefix('/').unwrap_or(path);
        for provider in self.fleet.providers() {
            // One provider's fault, which its Devices show, must not keep the others' switches from booting.
            let Ok(kit) = self.kit(&provider, from).await else { continue };
            let Some(script) = kit.scripts.iter().find(|script| script.path == path) else { continue };
            if let Some(gate) = &script.gate {
                self.pass(gate, platform(&provider), from, headers).await?;
            }
            return Ok(script.text.clone());
        }
        Err(Denial::NotFound)
    }

    pub(crate) async fn hello(&self, from: IpAddr, switch: &Identity) -> Result<Welcome, Denial> {
        let token = hex::encode(rand::random::<[u8; 32]>());
        let device = self.update(from, switch, |caller| caller.hello(&token, self.token_lifetime)).await?;
        Ok(Welcome { token, image: device.spec.provisioning.and_then(|spec| spec.image).map(Into::into) })
    }

    /// The token is spent after the render, which may fail, and before the answer, so that only one request gets it.
    pub(crate) async fn config(&self, from: IpAddr, request: &ConfigRequest) -> Result<Config, Denial> {
        let ConfigRequest { switch, token } = request;
        let (device, _) = self.decide(from, switch, |caller| caller.take_config(token)).await?;
        let provider = self.fleet.providers().into_iter().find(|provider| platform(provider) == switch.platform);
        let kit = self.kit(&provider.ok_or("no provider serves its platform")?, from).await?;
        let day_zero = self.fleet.day_zero(&device).await?;
        // The turn goes with the render, which a connection that times out does not stop.
        let turn = Arc::clone(&self.renders).acquire_owned().await?;
        let render = move || {
            let _turn = turn;
            day_zero.render(&kit)
        };
        let config = tokio::task::spawn_blocking(render).await??;
        self.update(from, switch, |caller| caller.take_config(token)).await.map(|_| config)
    }

    pub(crate) async fn report(&self, from: IpAddr, Report { switch, token, news }: &Report) -> Result<(), Denial> {
        let noted = self.update(from, switch, |caller| match news {
            News::Step(step) => caller.report(token, *step),
            News::Failure(message) => caller.report_failure(token, message),
        });
        noted.await.map(drop)
    }

    async fn kit(&self, provider: &Provider, from: IpAddr) -> Result<Arc<Kit>, Denial> {
        Ok(self.kits.of(provider, &self.signpost.for_switch(from)?).await?)
    }

    async fn pass(&self, gate: &Gate, platform: &str, from: IpAddr, headers: &HeaderMap) -> Result<(), Denial> {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let serial = header(&gate.serial_header).and_then(|serial| serial.to_owned().try_into().ok());
        let serial = serial.filter(|_| gate.headers.iter().all(|(name, value)| header(name) == Some(value)));
        let switch = Identity { platform: platform.to_owned(), serial: serial.ok_or(Denial::NotFound)? };
        self.decide(from, &switch, |caller| caller.ensure_awaited().and(caller.ensure_image())).await.map(drop)
    }

    async fn update(
        &self,
        from: IpAddr,
        switch: &Identity,
        act: impl Fn(Caller) -> Result<ProvisioningStatus, Refusal>,
    ) -> Result<Device, Denial> {
        for _ in 0..WRITE_TRIES {
            let (device, record) = self.decide(from, switch, &act).await?;
            if self.fleet.record(&device, record).await? == Recorded::Yes {
                return Ok(device);
            }
        }
        Err("its Device keeps changing".into())
    }

    /// Judges by the Device as it is now, since another replica may have answered the last request.
    async fn decide<T>(
        &self,
        from: IpAddr,
        switch: &Identity,
        act: impl FnOnce(Caller) -> Result<T, Refusal>,
    ) -> Result<(Device, T), Denial> {
        let device = match self.fleet.claimant(switch) {
            Some(cached) => self.fleet.reread(&cached).await?.filter(|device| switch.is_named_by(device)),
            None => None,
        };
        let Some(device) = device else {
            self.turn_away(from, switch, None, "no Device names it").await;
            return Err(Denial::NotFound);
        };
        match Caller::admit(&device, from, Timestamp::now()).and_then(act) {
            Ok(outcome) => Ok((device, outcome)),
            Err(refusal) => {
                self.turn_away(from, switch, Some(&device), &refusal.to_string()).await;
                Err(if refusal == Refusal::BadToken { Denial::BadToken } else { Denial::NotFound })
            }
        }
    }

    async fn turn_away(&self, from: IpAddr, switch: &Identity, device: Option<&Device>, cause: &str) {
        self.limiter.lock().note_refusal(from, Instant::now());
        if self.strangers.lock().is_news(switch, cause, Instant::now()) {
            let (platform, serial) = (switch.platform.escape_debug(), &switch.serial);
            let message = format!("{platform} switch {serial} asked from {from} and got nothing: {cause}");
            self.fleet.announce_refusal(device, &message).await;
        }
    }
}

fn platform(provider: &Provider) -> &str {
    &provider.component().description().platform
}
