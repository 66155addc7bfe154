//! Where a device's ledger is kept.

pub type StoreError = Box<dyn std::error::Error + Send + Sync>;

/// Holds one device's ledger, as compressed bytes that carry their format version.
pub trait LedgerStore: Send {
    /// None only when no ledger exists. One that exists and cannot be read whole is an error.
    fn load(&mut self) -> impl Future<Output = Result<Option<Vec<u8>>, StoreError>> + Send;

    /// Replaces the ledger, durably and whole. Fails if anyone else has since the last call.
    fn store(&mut self, ledger: &[u8]) -> impl Future<Output = Result<(), StoreError>> + Send;
}
