use std::collections::BTreeSet;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use super::{Line, MOST_DEPTH};
use crate::inputs::{around, like, seeded};

const CONFIG: &str = "! é\nvlan 10,20-22\n   name A\nbanner motd\n  é\nEOF\nip prefix-list P seq 10 permit ::/0\n\
    interface Ethernet1\n   switchport trunk allowed vlan 1\n   switchport trunk allowed vlan add 2\nend\n";

/// Commands with their depths. None is more than one level below the one before it.
fn outlines() -> impl Strategy<Value = Vec<(usize, String)>> {
    vec((0..4_usize, like("[x-zé]{1,3}( [x-z0-9!]{1,3}){0,2}")), 0..12).prop_map(|mut lines| {
        let mut deepest = 0;
        for (depth, _) in &mut lines {
            *depth = deepest.min(*depth);
            deepest = *depth + 1;
        }
        lines
    })
}

fn outline(lines: &[Line], depth: usize) -> Vec<(usize, String)> {
    lines
        .iter()
        .flat_map(|line| [vec![(depth, line.words.join(" "))], outline(&line.inner, depth + 1)])
        .flatten()
        .collect()
}

/// Without the VLAN that is always there.
fn read(text: &str) -> Vec<(usize, String)> {
    outline(&Line::parse(text).inner[1..], 0)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn modes_follow_indentation_of_any_width(
        lines in outlines(),
        width in 1..5_usize,
        end in like("\r?\n( *!\n|\n)?"),
    ) {
        let text: String = lines.iter().map(|(depth, line)| " ".repeat(depth * width) + line + &end).collect();
        assert_eq!(read(&text), lines);
    }

    #[test]
    fn a_banner_is_never_taken_for_commands(body in vec(like("( ?vlan 5|!|end| EOF|EOF é|banner x)?"), 1..5)) {
        let body = body.join("\n");
        let text = format!("banner motd\n{body}\nEOF\nhostname a\n");
        assert_eq!(read(&text), [(0, "banner motd".to_owned()), (0, "hostname a".to_owned())]);
        assert_eq!(Line::parse(&text).inner[1].body, Some(body));
    }

    #[test]
    fn a_list_of_vlans_is_a_mode_for_each(ids in btree_set(1..4095_u16, 1..5)) {
        let list = ids.iter().map(u16::to_string).collect::<Vec<_>>().join(",");
        let expected: Vec<_> = ids.iter().flat_map(|id| [(0, format!("vlan {id}")), (1, "name A".into())]).collect();
        assert_eq!(read(&format!("vlan {list}\n   name A")), expected);
    }

    #[test]
    fn lines_that_add_to_a_list_join_it(parts in vec(like("[1-9](-[1-9]0)?"), 1..5)) {
        let text = format!("allowed vlan {}", parts.join("\nallowed vlan add "));
        assert_eq!(read(&text), [(0, format!("allowed vlan {}", parts.join(",")))]);
    }

    #[test]
    fn depth_is_limited_and_no_line_is_lost(count in 1..3 * MOST_DEPTH) {
        let lines = read(&(0..count).map(|depth| " ".repeat(depth) + "x\n").collect::<String>());
        assert!(lines.iter().map(|(depth, _)| *depth).eq((0..count).map(|depth| depth.min(MOST_DEPTH))));
    }

    #[test]
    fn any_text_gives_only_commands_that_it_holds(text in around(Just(CONFIG.to_owned()))) {
        let written: BTreeSet<_> = text.split_whitespace().collect();
        for (_, line) in read(&text) {
            assert!(written.contains(line.split(' ').next().unwrap()), "{line}");
            assert!(!line.starts_with('!'));
        }
    }
}
