//! The edge of a component: JSON text and WIT records on one side, a [`Provider`] on the other.

use std::rc::Rc;

use serde_json::Value;

use crate::bindings::{config, describe, types};
use crate::shortcut::parse_differing;
use crate::{Change, Device, Driver, Error, Goal, Provider, State, shelf};

/// Makes a `static` [`Provider`] the component's `describe` and `config` exports.
///
/// Optional exports follow it, in this order: `probe: fn() -> Result<Facts, Error>`,
/// `save: fn() -> Result<(), Error>`, `transaction: Type`, where the type implements
/// [`bindings::transaction::Guest`](crate::bindings::transaction::Guest),
/// `watch: fn(&Device, &[&str]) -> Result<Option<Feed>, Error>`, `lower:` a [`Lower`](crate::lower::Lower),
/// `state: fn() -> Result<Snapshot, Error>`, `query: fn(&str) -> Result<String, Error>` and
/// `bootstrap: fn(&Server) -> Kit`, with the types of [`boot`](crate::boot).
#[macro_export]
macro_rules! export {
    ($provider:path $(, probe: $probe:expr)? $(, save: $save:expr)? $(, transaction: $transaction:ident)? $(, watch: $watch:expr)? $(, lower: $lower:expr)? $(, state: $state:expr)? $(, query: $query:expr)? $(, bootstrap: $bootstrap:expr)? $(,)?) => {
        #[doc(hidden)]
        pub struct Component;

        impl $crate::guest::Exported for Component {
            fn provider() -> &'static $crate::Provider<impl $crate::Driver + 'static> {
                &$provider
            }
        }

        #[cfg(target_arch = "wasm32")]
        $crate::bindings::core_world::export_core!(Component with_types_in $crate::bindings::core_world);

        $(
            impl $crate::bindings::probe::Guest for Component {
                fn probe() -> Result<$crate::Facts, $crate::Error> {
                    $probe()
                }
            }

            #[cfg(target_arch = "wasm32")]
            $crate::bindings::probe_world::export_probe!(Component with_types_in $crate::bindings::probe_world);
        )?

        $(
            impl $crate::bindings::save::Guest for Component {
                fn save(_: $crate::bindings::types::Device) -> Result<(), $crate::Error> {
                    $save()
                }
            }

            #[cfg(target_arch = "wasm32")]
            $crate::bindings::save_world::export_save!(Component with_types_in $crate::bindings::save_world);
        )?

        $(
            #[cfg(target_arch = "wasm32")]
            $crate::bindings::transaction_world::export_transaction!(
                $transaction with_types_in $crate::bindings::transaction_world
            );
        )?

        $(
            impl $crate::bindings::watch::Guest for Component {
                fn watch(
                    device: $crate::bindings::types::Device,
                    families: Vec<String>,
                ) -> Result<Option<$crate::Feed>, $crate::Error> {
                    let watch: fn(&$crate::Device, &[&str]) -> _ = $watch;
                    watch(&device.try_into()?, &families.iter().map(String::as_str).collect::<Vec<_>>())
                }
            }

            #[cfg(target_arch = "wasm32")]
            $crate::bindings::watch_world::export_watch!(Component with_types_in $crate::bindings::watch_world);
        )?

        $(
            impl $crate::bindings::lower::Guest for Component {
                fn lower(
                    fragments: Vec<String>,
                    whole: String,
                ) -> Vec<Result<$crate::bindings::lower::Lowered, Vec<$crate::lower::Refusal>>> {
                    $crate::lower::exported($lower, &fragments, &whole)
                }
            }

            #[cfg(target_arch = "wasm32")]
            $crate::bindings::lower_world::export_lower!(Component with_types_in $crate::bindings::lower_world);
        )?

        $(
            impl $crate::bindings::state::Guest for Component {
                fn get_state() -> Result<$crate::state::Snapshot, $crate::Error> {
                    $state()
                }
            }

            #[cfg(target_arch = "wasm32")]
            $crate::bindings::state_world::export_state!(Component with_types_in $crate::bindings::state_world);
        )?

        $(
            impl $crate::bindings::query::Guest for Component {
                fn query(question: String) -> Result<String, $crate::Error> {
                    let query: fn(&str) -> _ = $query;
                    query(&question)
                }
            }

            #[cfg(target_arch = "wasm32")]
            $crate::bindings::query_world::export_query!(Component with_types_in $crate::bindings::query_world);
        )?

        $(
            impl $crate::bindings::bootstrap::Guest for Component {
                fn bootstrap(server: $crate::boot::Server) -> Result<$crate::boot::Kit, $crate::Error> {
                    Ok($bootstrap(&server))
                }
            }

            #[cfg(target_arch = "wasm32")]
            $crate::bindings::bootstrap_world::export_bootstrap!(
                Component with_types_in $crate::bindings::bootstrap_world
            );
        )?
    };
}

/// A type that stands for a provider. [`export!`](crate::export) makes one named `Component`.
///
/// It implements the WIT's `describe` and `config` on every target, so a benchmark can make
/// natively the very calls that the host makes.
pub trait Exported {
    /// The provider that answers.
    fn provider() -> &'static Provider<impl Driver + 'static>;
}

impl<T: Exported> describe::Guest for T {
    fn describe() -> describe::Description {
        T::provider().describe()
    }
}

impl<T: Exported> config::Guest for T {
    fn normalize(family: String, intent: String) -> Result<String, Error> {
        Ok(T::provider().normalize(&family, parse(&intent)?)?.to_string())
    }

    fn fetch(
        device: types::Device,
        families: Vec<String>,
        name_unmodelled: bool,
    ) -> Result<Vec<Result<types::State, Error>>, Error> {
        let device = Device::try_from(device)?;
        let tables = families.iter().map(|family| shelf::table(T::provider(), family, &device));
        let tables = tables.collect::<Result<Vec<_>, _>>()?;
        let tables: Vec<_> = tables.iter().map(Rc::as_ref).collect();
        let states = T::provider().fetch_tables(&tables, &device, name_unmodelled)?;
        Ok(states.into_iter().map(|state| state.map(Into::into)).collect())
    }

    fn diff(device: types::Device, goal: types::Goal, observed: String) -> Result<Vec<types::Change>, Error> {
        let (device, types::Goal { family, desired, removals }) = (device.try_into()?, goal);
        let table = shelf::table(T::provider(), &family, &device)?;
        let [desired, observed] = parse_differing(&table, [&desired, &observed]).map_err(malformed)?;
        let changes = T::provider().diff_table(&table, &device, &Goal { family, desired, removals }, &observed)?;
        Ok(changes.into_iter().map(Into::into).collect())
    }

    fn apply(
        device: types::Device,
        goal: types::Goal,
        observed: String,
        changes: Vec<types::Change>,
        transaction: Option<String>,
    ) -> Result<(), Error> {
        let changes = changes.into_iter().map(Change::try_from).collect::<Result<Vec<_>, _>>()?;
        let table = shelf::table(T::provider(), &goal.family, &device.try_into()?)?;
        T::provider().apply_table(&table, &goal.try_into()?, &parse(&observed)?, &changes, transaction.as_deref())
    }

    fn verify(
        device: types::Device,
        goals: Vec<types::Goal>,
        name_unmodelled: bool,
    ) -> Result<Vec<Result<config::Verdict, Error>>, Error> {
        let goals = goals.into_iter().map(Goal::try_from).collect::<Result<Vec<_>, _>>()?;
        let device = Device::try_from(device)?;
        let tables = goals.iter().map(|goal| shelf::table(T::provider(), &goal.family, &device));
        let tables = tables.collect::<Result<Vec<_>, _>>()?;
        let tables: Vec<_> = tables.iter().map(Rc::as_ref).collect();
        let verdicts = T::provider().verify_tables(&tables, &device, &goals, name_unmodelled)?;
        let convert = |verdict: crate::Verdict| config::Verdict {
            state: verdict.state.into(),
            remaining: verdict.remaining.into_iter().map(Into::into).collect(),
        };
        Ok(verdicts.into_iter().map(|verdict| verdict.map(convert)).collect())
    }
}

pub(crate) fn parse(document: &str) -> Result<Value, Error> {
    serde_json::from_str(document).map_err(malformed)
}

fn malformed(error: serde_json::Error) -> Error {
    Error::Failed(format!("a document is not JSON: {error}"))
}

impl TryFrom<types::Goal> for Goal {
    type Error = Error;

    fn try_from(goal: types::Goal) -> Result<Self, Error> {
        Ok(Self { desired: parse(&goal.desired)?, family: goal.family, removals: goal.removals })
    }
}

impl TryFrom<types::Change> for Change {
    type Error = Error;

    fn try_from(change: types::Change) -> Result<Self, Error> {
        let types::Change { path, before, after, impact, note } = change;
        let read = |document: Option<String>| document.as_deref().map(parse).transpose();
        Ok(Self { path, before: read(before)?, after: read(after)?, impact, note })
    }
}

impl From<Change> for types::Change {
    fn from(Change { path, before, after, impact, note }: Change) -> Self {
        let write = |value: Option<Value>| value.as_ref().map(Value::to_string);
        Self { path, before: write(before), after: write(after), impact, note }
    }
}

impl From<State> for types::State {
    fn from(state: State) -> Self {
        Self { config: state.config.to_string(), unmodelled: state.unmodelled }
    }
}
