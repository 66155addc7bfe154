use proptest::prelude::*;

use super::{named_in, seconds};
use crate::inputs::{around, like, seeded};

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn an_uptime_is_read_back(total in 0..u64::from(u32::MAX), fraction in like(r"(\.[0-9]{3})?")) {
        let (days, hours, minutes) = (total / 86_400, total / 3600 % 24, total / 60 % 60);
        assert_eq!(seconds(&format!("{days:02}:{hours:02}:{minutes:02}:{:02}{fraction}", total % 60)), Some(total));
    }

    #[test]
    fn an_uptime_never_wraps_around(text in around(like("[0-9]{12,20}(:[0-9]{2}){3}"))) {
        if let Some(total) = seconds(&text) {
            assert!(total / 86_400 >= text.split(':').next().unwrap().parse().unwrap());
        }
    }

    #[test]
    fn an_interface_is_taken_from_between_its_brackets(name in like("[a-z0-9/.é-]{1,10}")) {
        assert_eq!(named_in(&format!("sys/lldp/inst/if-[{name}]/adj-[1]"), "if-["), name);
    }
}
