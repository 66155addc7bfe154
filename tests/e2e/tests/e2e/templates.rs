//! Templates in Jinja2 and Go's text/template.

use linecard_e2e::{Cli, Device, Manifest, Switch, config, object, secret};

fn template(text: &str) -> Manifest {
    let mut template = object("ConfigTemplate", "base", "parameters: {ids: [10], greeting: Hello}");
    template.0["spec"]["template"] = text.into();
    template
}

fn rendering(parameters: &str) -> Manifest {
    config("own", "sw1", "{}").with(&format!("source: {{templateRef: {{name: base, parameters: {parameters}}}}}"))
}

#[test]
fn both_languages_see_the_device_and_keep_a_parameter_as_one_value() {
    let jinja = "banner:\n  motd: {{ greeting }}\nvlan:\n  vlans:\n{% for id in ids %}\n    - id: {{ id }}\n      \
                 name: {{ device.name }}-{{ device.labels.tier }}-{{ id }}\n{% endfor %}";
    let go = "banner:\n  motd: {{ .greeting }}\nvlan:\n  vlans:\n{{ range .ids }}\n    - id: {{ . }}\n      \
              name: {{ $.device.name }}-{{ $.device.labels.tier }}-{{ . }}\n{{ end }}";
    let awkward = "Notice: keep out\nsystem:\n  hostname: oops";
    for text in [jinja, go] {
        let switch = Switch::start("sw1");
        let mut device = switch.manifests().remove(1);
        device.0["metadata"]["labels"]["tier"] = "access".into();
        let cli = Cli::with(&switch);
        cli.put(device).put(template(text)).put(rendering(&format!("{{greeting: {awkward:?}}}")));
        cli.apply().succeeds(&[]);
        assert_eq!(switch.vlans(), ["10 sw1-access-10"], "the template's own parameter stands in");
        assert_eq!(switch.motd().as_deref(), Some(awkward));
        assert_eq!(switch.values("hostname"), ["sw1"]);
    }
}

#[test]
fn a_parameter_may_refer_to_a_secret() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(template("banner: {motd: {{ greeting }} }"))
        .put(rendering("{greeting: {$secretKeyRef: {name: words, key: motd}}}"))
        .put(secret("words", &[("motd", "for-staff-only")]));
    assert!(!cli.apply().succeeds(&[]).contains("for-staff-only"));
    assert_eq!(switch.motd().as_deref(), Some("for-staff-only"));
}

#[test]
fn an_undefined_variable_or_endless_work_fails_before_the_device_is_contacted() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    for (text, cause) in [
        ("banner:\n  motd: {{ greting }}", "greting"),
        ("banner:\n  motd: {{ .greting }}", "greting"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "steps"),
        ("{{ range 9999 }}{{ range 9999 }}{{ end }}{{ end }}", "iterations"),
    ] {
        cli.put(template(text)).put(rendering("{}")).apply().fails(&["ConfigTemplate/base", "spec.template", cause]);
    }
    assert_eq!(switch.stats().logins, 0);
}
