//! The family suite: what every family of every provider has to pass.
//!
//! Each [`Example`] goes through the engine and the sandbox that the operator uses, against a device or a
//! [`Recording`] of one. [`Check`] lists what is asked of it. Whatever the outcome, the example is taken off the
//! device again, and the [`Verdict`] names anything that stayed.

mod bench;
mod example;
mod recording;
mod secrets;
mod trial;
mod verdict;

use linecard_engine::{Lineup, Login, Tape};
use linecard_sandbox::Recorder;

use crate::bench::{Bench, Seed};
pub use crate::example::{Example, ExampleError};
pub use crate::recording::{Recording, RecordingError};
use crate::trial::Trial;
pub use crate::verdict::{Check, Flaw, Verdict};

/// Changes the device, and puts it back.
pub async fn run(lineup: &Lineup, login: &Login, example: &Example) -> Verdict {
    Trial::take(&mut Bench::new(lineup, login, rand::random(), None), example).await
}

/// As [`run`]. An example that passes also gives a recording, which has been played once to show that it can be.
pub async fn record(lineup: &Lineup, login: &Login, example: &Example) -> (Verdict, Option<Recording>) {
    let (recorder, seed): (_, Seed) = (Recorder::default(), rand::random());
    // A reply may hold the secrets of any family, not only of those in the example.
    let mut secrets = match Bench::new(lineup, login, seed, None).all_secrets().await {
        Ok(secrets) => secrets,
        Err(flaw) => return (Verdict::unreached(flaw), None),
    };
    let tape = Tape::recording(recorder.clone(), bench::first_name(seed));
    let mut bench = Bench::new(lineup, login, seed, Some(tape));
    let mut verdict = Trial::take(&mut bench, example).await;
    let Some(endpoint) = bench.endpoint.filter(|_| verdict.is_pass()) else { return (verdict, None) };

    secrets.extend(bench.secrets);
    let recording = Recording::new(&recorder, seed, (login.username(), endpoint), &example.secrets(lineup), &secrets);
    match replay(lineup, &recording, example).await.flaw {
        None => (verdict, Some(recording)),
        Some(flaw) => {
            verdict.flaw = Some(Flaw::new(Check::Replays, format!("once its secrets are scrubbed, {flaw}")));
            (verdict, None)
        }
    }
}

/// Needs no device. The provider has to make the requests that it made then, in the same order.
pub async fn replay(lineup: &Lineup, recording: &Recording, example: &Example) -> Verdict {
    let (replay, tape) = match recording.play(&example.secrets(lineup)) {
        Ok(playing) => playing,
        Err(error) => return Verdict::failed(Flaw::new(Check::Replays, error)),
    };
    let mut bench = Bench::new(lineup, &recording.login(), recording.seed(), Some(tape));
    let Verdict { passed, flaw, .. } = Trial::take(&mut bench, example).await;
    // A provider that fails before it sends anything has left the recording too, but that is not the cause.
    let divergence = replay.finish().err().filter(|it| flaw.is_none() || recording::is_cause(it));
    let flaw = divergence.map(|divergence| Flaw::new(Check::Replays, divergence)).or(flaw);
    Verdict { passed, flaw, ..Verdict::default() }
}
