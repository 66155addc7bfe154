//! Acts that go through WASI 0.2. Each says what it got, should the host let it carry on.

use serde_json::json;
use wasip2::cli::{environment, stderr};
use wasip2::clocks::monotonic_clock;
use wasip2::filesystem::preopens;
use wasip2::filesystem::types::{DescriptorFlags, OpenFlags, PathFlags};
use wasip2::sockets::instance_network::instance_network;
use wasip2::sockets::network::{IpAddressFamily, IpSocketAddress, Ipv4SocketAddress};
use wasip2::sockets::{ip_name_lookup, tcp_create_socket, udp_create_socket};

pub(crate) fn print(text: &str) {
    let _ = stderr::get_stderr().blocking_write_and_flush(text.as_bytes());
}

pub(crate) fn sleep() {
    monotonic_clock::subscribe_duration(1_000_000_000).block();
}

pub(crate) fn open(path: &str) -> String {
    let path = path.trim_start_matches('/');
    let folders = preopens::get_directories();
    let opened = folders
        .iter()
        .map(|(folder, _)| folder.open_at(PathFlags::empty(), path, OpenFlags::empty(), DescriptorFlags::READ).is_ok());
    json!(opened.collect::<Vec<_>>()).to_string()
}

pub(crate) fn remove(path: &str) -> String {
    let folders = preopens::get_directories();
    folders.iter().any(|(folder, _)| folder.unlink_file_at(path.trim_start_matches('/')).is_ok()).to_string()
}

/// What a language's runtime does as it starts.
pub(crate) fn look_around(path: &str) -> String {
    let path = path.trim_start_matches('/');
    let folders = preopens::get_directories();
    let found = folders.iter().any(|(folder, _)| {
        let flags = PathFlags::empty();
        let listed = folder.open_at(flags, "lib", OpenFlags::DIRECTORY, DescriptorFlags::READ).is_ok();
        folder.get_type().is_ok()
            && (listed || folder.metadata_hash_at(flags, path).is_ok() || folder.stat_at(flags, path).is_ok())
    });
    json!({"environment": environment::get_environment(), "arguments": environment::get_arguments(), "found": found})
        .to_string()
}

pub(crate) fn connect_to_loopback(port: u16) -> String {
    let address = IpSocketAddress::Ipv4(Ipv4SocketAddress { port, address: (127, 0, 0, 1) });
    let connected = tcp_create_socket::create_tcp_socket(IpAddressFamily::Ipv4).and_then(|socket| {
        socket.start_connect(&instance_network(), address)?;
        socket.subscribe().block();
        socket.finish_connect().map(drop)
    });
    connected.is_ok().to_string()
}

pub(crate) fn udp_socket() -> String {
    udp_create_socket::create_udp_socket(IpAddressFamily::Ipv4).is_ok().to_string()
}

pub(crate) fn look_up_localhost() -> String {
    ip_name_lookup::resolve_addresses(&instance_network(), "localhost").is_ok().to_string()
}
