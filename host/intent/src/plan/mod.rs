//! Every decision of a run, free of I/O.
//!
//! 1. [`enrol`] squares the ledger with the claims and seats each as a [`Party`].
//! 2. [`Aim`] settles, for one family, who owns each leaf and what must go.
//! 3. The provider compares that with the device, and [`FamilyPlan`] gives each change a cause and a fate.
//! 4. [`restrain`] holds back what may not be written, and [`next_batch`] picks what is written next.
//! 5. The plan notes each step in the ledger: what was found, what is about to be sent, what was verified.
//!
//! While new intent waits for a rollout, or is taken back, the claims are first [`Recalled`] to what they asked before.

mod aim;
mod batch;
mod bookkeeping;
mod judge;
mod observed;
mod party;
mod restrain;
mod retire;
mod standing;

pub use aim::Aim;
pub use batch::{Batch, Write, next_batch};
pub use judge::{Decision, FamilyPlan, StrayChange, Terms};
pub use observed::Observed;
pub(crate) use observed::confidential;
pub use party::{Absentees, Checked, Party, Seat, enrol};
pub use restrain::{Unread, await_rollout, restrain};
pub use standing::{Recalled, is_settled};
