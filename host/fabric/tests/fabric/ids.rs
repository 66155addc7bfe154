//! The names under which a record keeps its objects.

use linecard_api::fabric::FabricKind;
use linecard_fabric::Id;
use linecard_test_support::inputs::{any_text, around, like, seeded};
use proptest::prelude::*;
use proptest::sample::select;

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn an_id_is_read_back(kind in select(FabricKind::ALL.to_vec()), name in any_text()) {
        let id = Id::new(kind, &name);
        assert_eq!(Id::try_from(id.to_string()), Ok(id));
    }

    #[test]
    fn an_id_keeps_its_spelling(text in around(like("(Switch|VPC|Connection)/[a-z0-9-]{1,12}"))) {
        if let Ok(id) = Id::try_from(text.clone()) {
            assert_eq!(id.to_string(), text);
        }
    }
}
