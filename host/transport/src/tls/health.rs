use parking_lot::Mutex;

use crate::Error;

/// What has gone wrong with a session that outlives its connections.
#[derive(Default)]
pub(crate) struct Health(Mutex<Option<Error>>);

impl Health {
    pub(crate) fn failure(&self) -> Option<Error> {
        self.0.lock().clone()
    }

    /// Runs a request, unless the login was rejected: more tries could lock the account.
    ///
    /// After a lost connection it does run, so that a transaction can still be aborted.
    pub(crate) async fn watch<T>(&self, request: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        if let Some(error @ Error::LoginRejected { .. }) = self.failure() {
            return Err(error);
        }
        request.await.inspect_err(|error| {
            if !matches!(error, Error::Refused(_) | Error::Busy(_) | Error::InvalidRequest(_) | Error::TooLarge { .. })
            {
                *self.0.lock() = Some(error.clone());
            }
        })
    }
}
