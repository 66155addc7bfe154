use linecard_test_support::inputs::{any_text, around, like, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Key, Path, Step};

fn paths() -> impl Strategy<Value = Path> {
    let name = like("[a-z][a-z0-9_é-]{0,6}").prop_map(smol_str::SmolStr::from);
    // Text that spells a number is read as that number, which `overlaps` allows for.
    let text =
        any_text().prop_map(|text| Key::Text(if text.parse::<i64>().is_ok() { text + "x" } else { text }.into()));
    let key = prop_oneof![any::<i64>().prop_map(Key::Number), text];
    vec((name.clone(), vec((name, key), 0..3)).prop_map(|(name, keys)| Step { name, keys }), 1..4).prop_map(Path)
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_path_is_read_as_it_is_printed(path in paths()) {
        assert!(!path.to_string().contains(char::is_control));
        assert_eq!(path.to_string().parse(), Ok(path));
    }

    #[test]
    fn a_typed_key_overlaps_the_number_and_the_text_that_it_spells(key in like("[-+0]?[0-9]{1,20}")) {
        let typed: Path = format!("a[id={key}]").parse().unwrap();
        let entry = |key| Path(vec![Step { name: "a".into(), keys: vec![("id".into(), key)] }]);
        assert!(typed.overlaps(&entry(Key::Text(key.as_str().into()))));
        if let Ok(number) = key.parse::<i64>() {
            assert_eq!(typed.overlaps(&entry(Key::Number(number))), number.to_string() == key);
        }
    }

    #[test]
    fn no_name_is_empty_or_takes_in_another_step(text in around(paths().prop_map(|path| path.to_string()))) {
        for step in text.parse::<Path>().unwrap_or_default().0 {
            assert!(!step.name.is_empty() && !step.name.contains(['.', '[']));
            assert!(step.keys.iter().all(|(name, _)| !name.is_empty() && !name.contains(['[', ']'])));
        }
    }
}
