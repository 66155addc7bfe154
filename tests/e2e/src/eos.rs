//! The EOS device.

use linecard_lab::eos::{self, Options};

use crate::Simulated;

pub type Arista = Simulated<eos::Switch>;

impl Arista {
    pub fn start(name: &str) -> Self {
        Self::start_with(name, Options::default())
    }

    pub fn start_with(name: &str, options: Options) -> Self {
        Self::new(eos::Switch::start(name, options).expect("the switch starts"), &[])
    }
}
