//! What the operator and the agent do alike: start telemetry, find the cluster, and stop in good order.

use std::time::Duration;

use kube::Client;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::Error;
use crate::queue::Next;
use crate::telemetry::Telemetry;

/// Under the 30 seconds that a pod gets by default.
const GRACE: Duration = Duration::from_secs(25);
const GRACE_FOR_READS: Duration = Duration::from_secs(2);

/// Runs `serve` until SIGTERM or SIGINT, and then until it has ended its runs.
pub(crate) async fn run(
    telemetry: Telemetry,
    serve: impl AsyncFnOnce(Client, &Telemetry, &CancellationToken) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::Signals)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::Signals)?;
    let client = Client::try_default().await.map_err(|error| Error::NoCluster(Box::new(error)))?;
    raise_file_limit();
    let stop = CancellationToken::new();
    let out_of_time = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("stopping");
        stop.cancel();
        tokio::time::sleep(GRACE).await;
    };
    let result = tokio::select! {
        result = serve(client, &telemetry, &stop) => result,
        () = out_of_time => {
            tracing::warn!("runs were cut short; their ledgers say what is pending");
            Ok(())
        }
    };
    telemetry.finish().await;
    result
}

/// Gives up on `run` soon after a stop, unless it has begun to write. A device that hangs must not hold up a handover.
pub(crate) async fn unless_stopped(
    stop: CancellationToken,
    is_writing: impl Fn() -> bool,
    run: impl Future<Output = Next>,
) -> Next {
    let given_up = async {
        stop.cancelled().await;
        loop {
            tokio::time::sleep(GRACE_FOR_READS).await;
            if !is_writing() {
                break;
            }
        }
    };
    tokio::select! {
        biased;
        next = run => next,
        () = given_up => Ok(None),
    }
}

/// Each device's session is a file, and the usual soft limit is 1,024.
fn raise_file_limit() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }) {
        tracing::warn!("cannot raise the limit on open files, which bounds the number of devices: {error}");
    }
}
