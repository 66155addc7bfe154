//! First boot: blank switches fetch their scripts with real clients, and run them against the lab's stand-ins.

mod dhcp;
mod fleet;
mod guards;
mod platforms;
mod replacement;
mod site;
