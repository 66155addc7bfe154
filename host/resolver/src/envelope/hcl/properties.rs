use linecard_test_support::inputs::{any_text, around, like, seeded};
use proptest::prelude::*;
use serde_json::json;

use super::format::format as printf;
use super::{Fuel, Variables, interpolate};

const SOURCE: &str = "é %{ for i, e in split(\",\", \"a,é\") ~}\n ${~ format(\"%02d%s\", i, substr(e, -1, 1)) ~} \
    %{ if i > 0 }${try([1][i], trim(e, \"é\"))}%{ else }$${x}%{ endif }%{ endfor }";

/// An expression with its value. Parentheses stand only where precedence needs them.
fn sums() -> impl Strategy<Value = (String, i64)> {
    let number = (0..10_i64).prop_map(|number| (number.to_string(), number));
    number.prop_recursive(3, 12, 3, |inner| {
        (inner.clone(), inner.clone(), inner).prop_map(|((a, first), (b, second), (c, third))| {
            (format!("({a} - {b} * 2 - {c})"), first - second * 2 - third)
        })
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn arithmetic_keeps_its_precedence((expression, value) in sums()) {
        let source = format!("${{{expression}}}");
        assert_eq!(interpolate(&source, &Variables::new(), &mut Fuel::default()), Ok(json!(value)));
    }

    #[test]
    fn any_template_has_a_value_or_a_fault_within_it(source in around(Just(SOURCE.to_owned()))) {
        if let Err(error) = interpolate(&source, &Variables::new(), &mut Fuel::default()) {
            assert!(error.line.is_some_and(|line| (1..=source.split('\n').count()).contains(&line)), "{error}");
        }
    }

    #[test]
    fn a_number_is_padded_as_printf_pads_it(number in -999..999_i64, flags in like("[-0]{0,2}"), width in 1..9_usize) {
        let expected = match (flags.contains('-'), flags.contains('0')) {
            (true, _) => format!("{number:<width$}"),
            (false, true) => format!("{number:0width$}"),
            (false, false) => format!("{number:width$}"),
        };
        assert_eq!(printf(&format!("%{flags}{width}d"), &[json!(number)]).unwrap(), expected);
    }

    #[test]
    fn literal_text_and_values_pass_through_a_format(literal in any_text(), value in any_text()) {
        let pattern = format!("{0}%s{0}", literal.replace('%', "%%"));
        assert_eq!(printf(&pattern, &[json!(value)]).unwrap(), format!("{literal}{value}{literal}"));
    }

    #[test]
    fn no_format_pads_past_the_limit(pattern in around(like("é?%[-0]?[0-9]{0,4}[svqdxX]é?"))) {
        assert!(printf(&pattern, &[json!(7)]).unwrap_or_default().len() <= pattern.len() + 255);
    }
}
