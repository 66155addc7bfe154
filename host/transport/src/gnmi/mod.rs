//! A gNMI client (version 0.10).

mod channel;
mod convert;
mod model;
mod proto;
mod session;

pub use self::model::{
    Capabilities, Commit, DataType, Edit, Element, Encoding, Event, Model, Path, Query, Scalar, Trigger, Update, Value,
};
pub use self::session::{Session, Subscription};

/// The largest message that a device may send, and the most that one subscription of mode ONCE may bring.
pub const MAX_REPLY_BYTES: usize = 64 << 20;
