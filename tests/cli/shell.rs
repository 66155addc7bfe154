use std::process::Command;

use crate::desk::{Desk, Ran, config, vlans};

#[test]
fn under_the_name_that_kubectl_looks_for_it_calls_itself_kubectl_linecard() {
    let desk = Desk::new();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_linecard"), desk.path("kubectl-linecard")).unwrap();
    let help = Ran::of(Command::new(desk.path("kubectl-linecard")).args(["plan", "--help"]));
    help.exits(0).says("Usage: kubectl linecard plan");
}

#[test]
fn bash_completes_commands_and_flags() {
    let desk = Desk::new();
    desk.write("completion.bash", desk.run("completion bash").exits(0).out);
    let script = "source completion.bash; COMP_WORDS=(linecard plan --sta); COMP_CWORD=2; \
                  _linecard linecard --sta plan; echo ${COMPREPLY[@]}";
    let completed = Ran::of(Command::new("bash").args(["-c", script]).current_dir(desk.path(".")));
    assert_eq!(completed.exits(0).out, "--state\n");
    for shell in ["zsh", "fish", "powershell"] {
        desk.run(&format!("completion {shell}")).exits(0).says("validate");
    }
}

#[test]
fn colour_and_progress_show_only_on_a_terminal() {
    let (desk, _switch) = Desk::with_switch();
    desk.write("c.yaml", config("c", "sw1", &vlans("{id: 10}"), ""));
    let on_a_terminal = |no_color: &str| {
        let mut script = Command::new("script");
        script.args([
            "--quiet",
            "--return",
            "--command",
            "stty cols 100 rows 24; \"$LINECARD\" plan -f .",
            "/dev/null",
        ]);
        script.envs([("LINECARD", env!("CARGO_BIN_EXE_linecard")), ("TERM", "xterm"), ("NO_COLOR", no_color)]);
        Ran::of(script.current_dir(desk.path("."))).exits(1).says("Checking [").out
    };
    const GREEN: &str = "\u{1b}[32m";
    assert!(on_a_terminal("").contains(GREEN) && !on_a_terminal("1").contains(GREEN));
    let piped = desk.run("plan -f .").exits(1);
    assert!(piped.err.is_empty() && !piped.out.contains('\u{1b}'), "{piped:?}");
}
