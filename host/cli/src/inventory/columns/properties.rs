use linecard_test_support::inputs::{any_text, like, seeded};
use proptest::prelude::*;

use super::{matching, plain};

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_heading_is_found_whatever_its_case_and_separators(
        heading in like("[ ]?[Mm][Gg][Mm][Tt][ _.-]{0,2}[Ii][Pp][ ]?"),
        other in any_text(),
    ) {
        let headings = [other, heading];
        assert_eq!(matching(&headings, &["mgmtip"], &[]), [1]);
        assert!(matching(&headings, &["mgmtip"], &[1]).is_empty());
    }

    #[test]
    fn any_heading_can_be_named_as_it_is_written(heading in any_text()) {
        assert_eq!(matching(std::slice::from_ref(&heading), &[&plain(&heading)], &[]), [0]);
    }
}
