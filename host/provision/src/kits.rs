//! What each provider has said of first boot, so that a request does not enter the sandbox.

use std::collections::HashMap;
use std::sync::Arc;

use linecard_engine::Provider;
use linecard_intent::Scrubber;
use linecard_sandbox::CallError;
use linecard_sandbox::boot::{Kit, Server};
use tokio::sync::Mutex;

/// Each provider version, times each address of this machine.
const MAX_KITS: usize = 64;

type Answer = Result<Arc<Kit>, CallError>;

#[derive(Default)]
pub struct Kits(Mutex<HashMap<(String, Server), Answer>>);

impl Kits {
    /// A failure is kept too, so that nobody can have a faulty provider run again and again.
    pub async fn of(&self, provider: &Provider, server: &Server) -> Answer {
        let (mut kits, key) = (self.0.lock().await, (provider.digest().to_owned(), server.clone()));
        if let Some(answer) = kits.get(&key) {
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
        kits.insert(key, answer.clone());
        answer
    }
}
