//! The layers that reach a device whichever config is asking.

use std::sync::Arc;

use linecard_api::{InterfaceGroupConfig, Object, Selector, Spec};
use linecard_intent::{Field, Layer, Model, Origin, Problem, Rank, did_you_mean};
use serde_json::{Value, json};

use crate::tree::Node;
use crate::{Resolver, Spot, Stray, object_name};

const MAX_LIST_DEPTH: usize = 16;

#[derive(Default)]
pub(crate) struct Gathered {
    /// Lowest first.
    pub(crate) layers: Vec<Layer>,
    pub(crate) problems: Vec<Problem>,
    /// These hold even for a claim that needs no layers.
    pub(crate) device_problems: Vec<Problem>,
    /// An envelope skipped a name that it does not know, so what is missing may not be meant to go.
    pub(crate) is_partial: bool,
    pub(crate) model: Model,
    /// Each document must be a flattened device model.
    pub(crate) is_strict: bool,
}

impl Gathered {
    pub(crate) fn add(&mut self, layer: Result<Layer, Vec<Problem>>) {
        match layer {
            Ok(layer) => self.layers.push(layer),
            Err(problems) => self.problems.extend(problems),
        }
    }
}

/// Whom a layer reaches, and its place among its peers.
struct Reach<'a> {
    selector: Option<&'a Selector>,
    platform: Option<&'a str>,
    priority: i16,
}

impl Resolver<'_> {
    pub(crate) fn shared_layers(&mut self) -> Gathered {
        let mut gathered = Gathered::default();
        let namespace = self.device.namespace();

        for defaults in self.reaching(self.catalog.defaults(), &mut gathered, |spec| Reach {
            selector: None,
            platform: spec.platform.as_deref(),
            priority: spec.priority,
        }) {
            let start = gathered.layers.len();
            self.add_inline(&defaults, defaults.spec.source.inline.clone(), Rank::Defaults, &mut gathered);
            self.note_families(&defaults, &defaults.spec.platform, gathered.layers.iter().skip(start));
        }
        for group in self.reaching(self.catalog.device_groups(namespace), &mut gathered, |spec| Reach {
            selector: Some(&spec.selector),
            platform: spec.platform.as_deref(),
            priority: spec.priority,
        }) {
            let start = gathered.layers.len();
            self.add_source(&group, &group.spec.source, Rank::DeviceGroup, &mut gathered);
            self.note_families(&group, &group.spec.platform, gathered.layers.iter().skip(start));
        }
        for group in self.reaching(self.catalog.interface_groups(namespace), &mut gathered, |spec| Reach {
            selector: Some(&spec.selector),
            platform: spec.platform.as_deref(),
            priority: spec.priority,
        }) {
            let start = gathered.layers.len();
            gathered.add(self.interface_layer(&group));
            self.note_families(&group, &group.spec.platform, gathered.layers.iter().skip(start));
        }
        gathered
    }

    /// The objects that reach the device, with the winner of any tie last.
    fn reaching<S: Spec>(
        &self,
        listed: Result<Vec<Arc<Object<S>>>, Problem>,
        gathered: &mut Gathered,
        reach: impl Fn(&S) -> Reach<'_>,
    ) -> Vec<Arc<Object<S>>> {
        let mut objects = listed.map_err(|problem| gathered.problems.push(problem)).unwrap_or_default();
        let own_platform = &self.device.spec.platform;
        objects.retain(|object| {
            let Reach { selector, platform, .. } = reach(&object.spec);
            object.kind.reaches(own_platform)
                && platform.is_none_or(|platform| platform == own_platform)
                && selector.is_none_or(|selector| selector.matches(self.device.labels()))
        });
        objects.sort_by_cached_key(|it| (reach(&it.spec).priority, it.name().to_owned(), it.kind.name));
        objects
    }

    fn note_families<'l, S: Spec>(
        &mut self,
        object: &Object<S>,
        platform: &Option<String>,
        layers: impl Iterator<Item = &'l Layer>,
    ) {
        // A layer that is open to every platform may well hold families of another.
        let is_tied = platform.is_some() || object.kind.is_compatible();
        for Layer { origin, families } in layers {
            self.shared.extend(families.keys().map(|family| (object_name(object), family.clone())));
            for family in families.keys().filter(|family| !self.schemas.contains_key(family.as_str())) {
                let hint = did_you_mean(family, self.schemas.keys().copied());
                let problem = Problem::invalid(
                    &origin.object,
                    origin.field.member(family),
                    format!("unknown family {family:?}{hint}"),
                );
                self.warnings.extend(is_tied.then(|| problem.clone()));
                self.strays.push(Stray { family: family.clone(), problem, is_tied });
            }
        }
    }

    fn interface_layer(&mut self, group: &InterfaceGroupConfig) -> Result<Layer, Vec<Problem>> {
        let spec = &group.spec;
        let spot = |field: Field| Spot::new(object_name(group), field);
        if spec.list.split('.').any(str::is_empty) || spec.list.split('.').count() > MAX_LIST_DEPTH {
            let message = format!("expected up to {MAX_LIST_DEPTH} names joined by dots");
            return Err(vec![spot(Field::dotted("spec.list")).invalid(message)]);
        }
        let settings = Node::read(&json!(spec.settings), spot(Field::dotted("spec.settings")));
        let entries = spec.interfaces.iter().enumerate().map(|(index, own)| {
            let own = Node::read(&Value::Object(own.0.clone()), spot(Field::dotted("spec.interfaces").index(index)));
            own.over(&settings)
        });
        let list = Node::list(entries.collect(), spot(Field::dotted("spec.list")));
        let document = spec.list.rsplit('.').fold(list, |inner, name| inner.within(name));
        let tree = Node { spot: Arc::new(spot(Field::dotted("spec.family"))), ..document }.within(&spec.family);
        let origin = Origin { object: object_name(group), rank: Rank::InterfaceGroup, field: Field::dotted("spec") };
        self.finish(origin, tree)
    }
}
