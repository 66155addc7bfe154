//! What each provider has said of first boot, so that a request does not enter the sandbox.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use linecard_engine::Provider;
use linecard_intent::Scrubber;
use linecard_sandbox::CallError;
use linecard_sandbox::boot::{Kit, Server};
use tokio::sync::Mutex;

/// Each provider version, times each address of this machine.
const MAX_KITS: usize = 64;
/// Nobody can have a faulty provider run again and again, and one that ran out of time under load gets another try.
const FAILURE_STANDS: Duration = Duration::from_secs(10);

type Answer = Result<Arc<Kit>, CallError>;

#[derive(Default)]
pub struct Kits(Mutex<HashMap<(String, Server), (Answer, Instant)>>);

impl Kits {
    pub async fn of(&self, provider: &Provider, server: &Server) -> Answer {
        let (mut kits, key) = (self.0.lock().await, (provider.digest().to_owned(), server.clone()));
        if let Some((answer, given)) = kits.get(&key)
            && (answer.is_ok() || given.elapsed() < FAILURE_STANDS)
        {
            return answer.clone();
        }
        let asking = async {
            let mut instance = provider.component().instantiate(provider.terms(), Scrubber::default(), None).await?;
            instance.bootstrap(server).await.map(Arc::new)
        };
        let answer = asking.await;
        if kits.len() >= MAX_KITS {
            kits.clear();
        }
        kits.insert(key, (answer.clone(), Instant::now()));
        answer
    }
}
