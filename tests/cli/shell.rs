use std::process::Command;

use crate::desk::{Desk, Ran};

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
