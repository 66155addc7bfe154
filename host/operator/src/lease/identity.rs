//! Who this process is, in terms by which its next life on the same machine can tell that it has ended.

use std::sync::LazyLock;
use std::{fmt, fs};

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

pub(super) struct Identity {
    /// The host's name, and a digest of the boot and the namespace within which process ids mean something.
    machine: String,
    process: u32,
}

impl Identity {
    pub(super) fn own() -> &'static Self {
        static OWN: LazyLock<Identity> = LazyLock::new(|| {
            let kernel = |name| fs::read_to_string(format!("/proc/sys/kernel/{name}")).ok();
            let namespace = fs::read_link("/proc/self/ns/pid").ok().map(|link| link.display().to_string());
            let scope = kernel("random/boot_id").zip(namespace).map(|(boot, namespace)| boot + &namespace);
            let scope = linecard_intent::digest([scope.unwrap_or_else(|| rand::random::<u128>().to_string())]);
            let host = kernel("hostname").unwrap_or_else(|| "linecard".to_owned());
            Identity { machine: format!("{}_{scope:.12}", host.trim()), process: std::process::id() }
        });
        &OWN
    }

    /// Whether `holder` is this process, or one beside it that has ended.
    pub(super) fn succeeds(&self, holder: &str) -> bool {
        let process = holder.strip_prefix(&self.machine).and_then(|rest| rest.strip_prefix('_')?.parse::<u32>().ok());
        let has_ended = |pid| test_kill_process(pid) == Err(Errno::SRCH);
        process
            .is_some_and(|it| it == self.process || it.try_into().ok().and_then(Pid::from_raw).is_some_and(has_ended))
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.machine, self.process)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn only_a_process_that_is_known_to_have_ended_is_succeeded_at_once() {
        let (own, mut child) = (Identity::own(), Command::new("cat").stdin(Stdio::piped()).spawn().unwrap());
        let [here, elsewhere] = [&own.machine, "other"].map(|machine| format!("{machine}_{}", child.id()));
        assert!(!own.succeeds(&here));
        child.wait().unwrap();
        assert!(own.succeeds(&here) && own.succeeds(&own.to_string()) && !own.succeeds(&elsewhere));
    }
}
