//! The SONiC device.

use linecard_lab::sonic::{self, Options};

use crate::Simulated;

pub type Sonic = Simulated<sonic::Switch>;

impl Sonic {
    pub fn start(name: &str) -> Self {
        Self::start_with(name, Options::default())
    }

    pub fn start_with(name: &str, options: Options) -> Self {
        Self::new(sonic::Switch::start(name, options).expect("the switch starts"), &[])
    }
}
