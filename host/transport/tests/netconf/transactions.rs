use std::time::Duration;

use linecard_transport::netconf::{Abilities, Session};
use linecard_transport::{Deadlines, Error};

use crate::device::{PATIENT, pair};
use crate::peer::{BASE_1_1, CANDIDATE, OK, RUNNING, rpc_error};

const CONFIRMED_1_0: &str = "urn:ietf:params:netconf:capability:confirmed-commit:1.0";
const CONFIRMED_1_1: &str = "urn:ietf:params:netconf:capability:confirmed-commit:1.1";
const ROLLBACK: &str = "urn:ietf:params:netconf:capability:rollback-on-error:1.0";
const MINUTE: Duration = Duration::from_secs(60);
const BRIEF_LOCK: Deadlines = Deadlines { lock: Duration::from_millis(500), ..PATIENT };

fn agree(_: &str) -> String {
    OK.into()
}

/// Answers `request` with the error `tag` the first `times` times, and agrees to everything else.
fn refuse(request: &str, tag: &str, mut times: usize) -> impl FnMut(&str) -> String {
    move |asked| {
        if !asked.starts_with(request) || times == 0 {
            return OK.into();
        }
        times -= 1;
        rpc_error(tag, "")
    }
}

async fn stage(session: &mut Session) -> Result<(), Error> {
    session.lock().await?;
    session.edit_config("<a/>").await
}

async fn change(session: &mut Session) -> Result<(), Error> {
    stage(session).await?;
    session.commit(None).await?;
    session.unlock().await
}

async fn commit_under_timer(session: &mut Session) -> Result<(), Error> {
    stage(session).await?;
    session.commit(Some(MINUTE)).await
}

#[tokio::test]
async fn abilities_follow_the_hello() {
    for (offered, atomic, rollback_timer) in [
        (&[RUNNING][..], false, false),
        (&[RUNNING, CONFIRMED_1_1], false, false),
        (&[CANDIDATE], true, false),
        (&[CANDIDATE, CONFIRMED_1_0], true, true),
        (&[CANDIDATE, CONFIRMED_1_1], true, true),
    ] {
        let (session, _peer) = pair(&[&[BASE_1_1], offered].concat(), PATIENT).await;
        assert_eq!(session.abilities(), Abilities { atomic, rollback_timer }, "{offered:?}");
    }
}

#[tokio::test]
async fn without_a_candidate_running_is_edited() {
    let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING, ROLLBACK], PATIENT).await;
    let (outcome, requests) = peer.serve(change(&mut session), agree).await;
    assert_eq!(outcome, Ok(()));
    assert_eq!(requests, ["lock running", "edit-config running rollback-on-error a", "unlock running"]);
    assert_matches!(peer.serve(commit_under_timer(&mut session), agree).await.0, Err(Error::Unsupported(_)));
}

#[tokio::test]
async fn a_candidate_is_preferred_and_locked_from_edit_to_commit() {
    let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING, CANDIDATE], PATIENT).await;
    let (outcome, requests) = peer.serve(change(&mut session), agree).await;
    assert_eq!(outcome, Ok(()));
    let expected = "lock candidate, lock running, edit-config candidate a, commit, unlock running, unlock candidate";
    assert_eq!(requests.join(", "), expected);
}

#[tokio::test]
async fn running_need_not_be_lockable_where_it_is_not_writable() {
    let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE], PATIENT).await;
    let (outcome, requests) = peer.serve(change(&mut session), refuse("lock running", "operation-failed", 1)).await;
    assert_eq!(outcome, Ok(()));
    assert_eq!(requests[2..], ["edit-config candidate a", "commit", "unlock candidate"]);

    let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE, RUNNING], PATIENT).await;
    let (outcome, requests) = peer.serve(change(&mut session), refuse("lock running", "operation-failed", 1)).await;
    assert_matches!(outcome, Err(Error::Refused(_)));
    assert_eq!(requests, ["lock candidate", "lock running", "unlock candidate"]);
}

#[tokio::test]
async fn a_device_with_nothing_writable_says_so() {
    let (mut session, _peer) = pair(&[BASE_1_1], PATIENT).await;
    assert_matches!(session.lock().await, Err(Error::Unsupported(_)));
}

#[tokio::test]
async fn a_busy_lock_is_retried_with_nothing_held_meanwhile() {
    for tag in ["lock-denied", "in-use", "resource-denied"] {
        let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE], PATIENT).await;
        let (outcome, requests) = peer.serve(session.lock(), refuse("lock running", tag, 1)).await;
        assert_eq!(outcome, Ok(()));
        assert_eq!(requests, ["lock candidate", "lock running", "unlock candidate", "lock candidate", "lock running"]);
    }
}

#[tokio::test]
async fn back_off_is_bounded_and_names_the_holder() {
    let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING], BRIEF_LOCK).await;
    let fields = "<error-message>locked by sync</error-message><error-info><session-id>41</session-id></error-info>";
    let (outcome, requests) = peer.serve(session.lock(), |_| rpc_error("lock-denied", fields)).await;
    assert_eq!(outcome.unwrap_err().to_string(), "the device is busy: lock-denied, held by session 41: locked by sync");
    assert!(requests.len() <= 5, "{requests:?}");
    assert!(session.is_open());
}

#[tokio::test]
async fn a_busy_edit_is_sent_again_only_if_the_device_rolled_it_back() {
    let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING, ROLLBACK], PATIENT).await;
    let (outcome, requests) = peer.serve(stage(&mut session), refuse("edit-config", "resource-denied", 1)).await;
    assert_eq!((outcome, requests.len()), (Ok(()), 3));

    let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING], PATIENT).await;
    let (outcome, requests) = peer.serve(stage(&mut session), refuse("edit-config", "resource-denied", 1)).await;
    assert_matches!(outcome, Err(Error::Busy(_)));
    assert_eq!(requests, ["lock running", "edit-config running a"]);
}

#[tokio::test]
async fn without_the_lock_nothing_is_edited_committed_or_discarded() {
    let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE, CONFIRMED_1_1], BRIEF_LOCK).await;
    let work = async {
        assert_matches!(session.lock().await, Err(Error::Busy(_)));
        for outcome in [session.edit_config("<a/>").await, session.commit(None).await, session.confirm().await] {
            assert_matches!(outcome, Err(Error::InvalidRequest(_)));
        }
        session.cancel_commit().await?;
        session.discard().await?;
        session.unlock().await
    };
    let (outcome, requests) = peer.serve(work, refuse("lock", "lock-denied", usize::MAX)).await;
    assert_eq!(outcome, Ok(()));
    assert!(requests.iter().all(|request| request == "lock candidate"), "{requests:?}");
}

#[tokio::test]
async fn closing_discards_a_refused_edit_and_unlocks() {
    let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE], PATIENT).await;
    let (outcome, _) = peer.serve(stage(&mut session), refuse("edit-config", "invalid-value", 1)).await;
    assert_matches!(outcome, Err(Error::Refused(_)));
    let ((), requests) = peer.serve(session.close(), agree).await;
    assert_eq!(requests, ["discard-changes", "unlock running", "unlock candidate", "close-session"]);
}

#[tokio::test]
async fn a_failed_unlock_closes_the_session_so_that_no_lock_is_kept() {
    let (mut session, mut peer) = pair(&[BASE_1_1, RUNNING], PATIENT).await;
    let (outcome, _) = peer.serve(change(&mut session), refuse("unlock", "operation-failed", 1)).await;
    assert_matches!(outcome, Err(Error::Refused(_)));
    assert!(!session.is_open());
}

#[tokio::test]
async fn a_commit_under_a_timer_is_confirmed_only_on_purpose() {
    let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE, CONFIRMED_1_0], PATIENT).await;
    let work = async {
        commit_under_timer(&mut session).await?;
        session.edit_config("<b/>").await?;
        assert_matches!(session.confirm().await, Err(Error::InvalidRequest(_)));
        assert_matches!(session.commit(None).await, Err(Error::InvalidRequest(_)));
        session.commit(Some(MINUTE + Duration::from_millis(1))).await?;
        session.confirm().await
    };
    let (outcome, requests) = peer.serve(work, agree).await;
    assert_eq!(outcome, Ok(()));
    let expected = "unlock running, commit confirmed 60, edit-config candidate b, commit confirmed 61, commit";
    assert_eq!(requests[3..].join(", "), expected);
}

#[tokio::test]
async fn the_last_second_of_a_timer_is_too_late_to_confirm() {
    let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE, CONFIRMED_1_1], PATIENT).await;
    let work = async {
        stage(&mut session).await?;
        session.commit(Some(Duration::ZERO)).await?;
        tokio::time::sleep(Duration::from_secs(1)).await;
        session.confirm().await
    };
    let (outcome, requests) = peer.serve(work, agree).await;
    assert_eq!(outcome, Err(Error::ConfirmedTooLate(Duration::from_secs(2))));
    assert_eq!(requests.last().unwrap(), "commit confirmed 2");
}

#[tokio::test]
async fn unlocking_cancels_an_unconfirmed_commit_in_the_way_the_device_knows() {
    for (version, expected, stays_open) in [
        (CONFIRMED_1_1, "cancel-commit, discard-changes, unlock candidate", true),
        (CONFIRMED_1_0, "close-session", false),
    ] {
        let (mut session, mut peer) = pair(&[BASE_1_1, CANDIDATE, version], PATIENT).await;
        peer.serve(commit_under_timer(&mut session), agree).await.0.unwrap();
        let (outcome, requests) = peer.serve(session.unlock(), agree).await;
        assert_eq!((outcome, requests.join(", ").as_str(), session.is_open()), (Ok(()), expected, stays_open));
    }
}
