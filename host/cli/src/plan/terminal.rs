//! A plan as lines of text.

use linecard_engine::Mode;

use super::{ConfigPlan, DevicePlan, MAX_NAMED, Native, Plan, group};
use crate::console::{self, Tone, counted};

pub(super) type Line = (Tone, String);

pub(crate) fn print(plan: &Plan) {
    let groups = group(&plan.devices);
    let total = groups.iter().map(|group| group.0.len()).sum();
    for (group, first) in groups.iter().filter_map(|group| Some((group, group.0.first()?))) {
        if group.0.len() > 1 {
            console::say_in_tones([(
                Tone::Heading,
                format!("{}: {}", group.headline(total), group.names(str::to_owned)),
            )]);
            print_lines(lines(first, first.eventful_configs()));
            console::say("");
        } else {
            print_device(first);
        }
    }
    let (plain, notable): (Vec<_>, Vec<_>) =
        plan.devices.iter().filter(|it| !it.is_eventful()).partition(|it| it.errors.is_empty() && !it.is_paused);
    notable.into_iter().for_each(print_device);
    if plain.len() > MAX_NAMED {
        console::say(&format!("Nothing differs on {}.", counted(plain.len(), "device")));
    } else {
        plain.into_iter().for_each(print_device);
    }
    console::say("");
    plan.age_of_snapshots(str::to_owned).inspect(|age| console::say(age));
    console::say_in_tones([(Tone::Heading, plan.totals.sentence(Mode::Plan))]);
}

pub(crate) fn print_device(device: &DevicePlan) {
    if device.is_paused {
        console::say(&format!("{}: paused, so not contacted", device.name));
    }
    print_lines(lines(device, device.configs.iter()));
}

fn print_lines(lines: Vec<Line>) {
    lines.into_iter().for_each(|line| console::say_in_tones([line]));
}

pub(super) fn lines<'a>(device: &DevicePlan, configs: impl Iterator<Item = &'a ConfigPlan>) -> Vec<Line> {
    let mut lines = Vec::new();
    for ConfigPlan { name, state, changes, notes } in configs {
        lines.push((Tone::Heading, format!("{}: {name}: {state}", device.name)));
        lines.extend(changes.iter().flat_map(|change| change.lines()));
        lines.extend(notes.iter().map(|note| (Tone::Plain, format!("  note: {note}"))));
    }
    for Native { family, requests, incomplete } in &device.native {
        lines.push((Tone::Heading, format!("{}: native requests for {family}", device.name)));
        lines.extend(requests.iter().flat_map(|it| it.lines()).map(|line| (Tone::Plain, format!("    {line}"))));
        lines.extend(incomplete.iter().map(|why| (Tone::Warning, format!("  note: they cannot all be shown: {why}"))));
    }
    lines
}
