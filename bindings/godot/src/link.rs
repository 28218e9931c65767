//! A node's hold on the curve of its parent `Path2D` or `Path3D`.

use std::sync::Arc;

use arcway::Path;
use godot::classes::{Path2D, Path3D};
use godot::prelude::*;

use crate::bake::{Bake, Scale};
use crate::convert::{exact_basis, exact_basis_2d};
use crate::engine::{self, Handle, LastCurve};
use crate::fault::{Fault, Outcome};

/// Stands in for the `curve_changed` that `Path2D` lacks.
const CURVE_REPLACED: &str = "_arcway_curve_replaced";

pub enum Parent {
    Flat(Gd<Path2D>, LastCurve),
    Solid(Gd<Path3D>),
}

impl From<Gd<Path2D>> for Parent {
    fn from(parent: Gd<Path2D>) -> Self {
        if !parent.has_user_signal(CURVE_REPLACED) {
            watch(parent.clone());
        }
        Self::Flat(parent, LastCurve::default())
    }
}

impl From<Gd<Path3D>> for Parent {
    fn from(parent: Gd<Path3D>) -> Self {
        Self::Solid(parent)
    }
}

impl Parent {
    fn curve(&self) -> Option<Gd<Resource>> {
        match self {
            Self::Flat(parent, _) => parent.get_curve().map(Gd::upcast),
            Self::Solid(parent) => parent.get_curve().map(Gd::upcast),
        }
    }

    /// Much quicker than [`Self::curve`].
    fn curve_id(&self) -> Option<InstanceId> {
        match self {
            Self::Flat(parent, last) => last.of(Handle::of(parent)),
            Self::Solid(parent) => parent.get_curve().map(|curve| curve.instance_id_unchecked()),
        }
    }

    fn signal(&self) -> Signal {
        match self {
            Self::Flat(parent, _) => Signal::from_object_signal(parent, CURVE_REPLACED),
            Self::Solid(parent) => Signal::from_object_signal(parent, "curve_changed"),
        }
    }

    fn scale(&self) -> Scale {
        Scale(match self {
            Self::Flat(parent, _) => {
                exact_basis_2d(engine::get_global_transform(Handle::of(parent)))
            }
            Self::Solid(parent) => exact_basis(engine::get_global_basis(Handle::of(parent))),
        })
    }
}

/// Looks at a `Path2D` once a frame until it is freed, however many children it has.
fn watch(mut parent: Gd<Path2D>) {
    parent.add_user_signal(CURVE_REPLACED);
    let (mut watched, mut seen) = (parent.clone(), None);
    let look = Callable::from_linked_fn("watch_curve", &parent, move |_| {
        let curve = watched.get_curve().map(|curve| curve.instance_id());
        if std::mem::replace(&mut seen, curve) != curve {
            watched.emit_signal(CURVE_REPLACED, &[]);
        }
    });
    parent.get_tree().connect("process_frame", &look);
}

/// A path that a node has yet to catch up with.
pub struct Change {
    curve: Option<(Gd<Resource>, Arc<Bake>)>,
    path: Outcome<Arc<Path>>,
    /// The path before, if the same curve was edited and had a length.
    edited: Option<Arc<Path>>,
}

impl Change {
    pub fn path(&self) -> Option<&Arc<Path>> {
        self.path.as_ref().ok()
    }

    /// The paths before and after, if followers should keep their place and not their distance.
    pub fn edit(&self) -> Option<(&Path, &Path)> {
        Some((self.edited.as_ref()?, self.path()?))
    }
}

/// Lasts while the node is in the tree, so its parent is alive.
pub struct Link {
    parent: Parent,
    /// The node's method that calls [`Self::invalidate`].
    listener: Callable,
    curve: Option<(Gd<Resource>, Arc<Bake>)>,
    path: Outcome<Arc<Path>>,
    stale: bool,
}

impl Link {
    /// Links `node` to its parent, if that is a `P`.
    pub fn new<P: Inherits<Node>>(node: &Gd<Node>) -> Option<Self>
    where
        Parent: From<Gd<P>>,
    {
        let parent = Parent::from(node.get_parent()?.try_cast::<P>().ok()?);
        let listener = node.callable("_arcway_curve_changed");
        parent.signal().connect(&listener);
        Some(Self { parent, listener, curve: None, path: Err(no_curve()), stale: true })
    }

    pub fn release(mut self) {
        self.parent.signal().disconnect(&self.listener);
        self.hold(None);
    }

    /// Notes an edit. Baking waits for [`Self::change`], so a run of edits costs one bake.
    /// Returns whether this is the first edit since.
    pub fn invalidate(&mut self) -> bool {
        if let Some((_, bake)) = &self.curve {
            bake.invalidate();
        }
        !std::mem::replace(&mut self.stale, true)
    }

    /// Whether the curve is neither edited nor replaced since the latest [`Self::accept`].
    pub fn is_current(&self) -> bool {
        !self.stale && (matches!(self.parent, Parent::Solid(_)) || self.holds_parents_curve())
    }

    fn holds_parents_curve(&self) -> bool {
        let held = self.curve.as_ref().map(|(curve, _)| curve.instance_id_unchecked());
        self.parent.curve_id() == held
    }

    /// Bakes the curve, unless the path is current.
    pub fn change(&self) -> Option<Change> {
        if self.is_current() {
            return None;
        }
        let same = self.holds_parents_curve();
        let curve = self.parent.curve().map(|curve| (curve.clone(), Bake::of(&curve)));
        let path = curve.as_ref().ok_or_else(no_curve).and_then(|(curve, bake)| bake.local(curve));
        let moved = |old: &&Arc<Path>| !path.as_ref().is_ok_and(|new| Arc::ptr_eq(old, new));
        let edited = self.path().filter(|_| same).filter(moved).cloned();
        Some(Change { curve, path, edited })
    }

    pub fn accept(&mut self, change: Change) {
        self.hold(change.curve);
        (self.path, self.stale) = (change.path, false);
    }

    /// The path as last accepted. It has some length.
    pub fn path(&self) -> Option<&Arc<Path>> {
        self.path.as_ref().ok()
    }

    pub fn scale(&self) -> Scale {
        self.parent.scale()
    }

    /// The path as it measures in the world.
    pub fn scaled(&self, scale: Scale) -> Outcome<Arc<Path>> {
        let (_, bake) = self.curve.as_ref().ok_or_else(no_curve)?;
        bake.scaled(&self.path.clone()?, scale)
    }

    /// The path of a node that should be the child of a `P`, or why it has none.
    pub fn followed<P: GodotClass>(link: Option<&Self>) -> Outcome<Arc<Path>> {
        match link {
            Some(link) => link.path.clone(),
            None => Err(Fault(format!("This node must be a child of a {}.", P::class_id()))),
        }
    }

    fn hold(&mut self, curve: Option<(Gd<Resource>, Arc<Bake>)>) {
        let old = std::mem::replace(&mut self.curve, curve).map(|(curve, _)| curve);
        let new = self.curve.as_ref().map(|(curve, _)| curve.clone());
        if old != new {
            if let Some(mut old) = old {
                old.disconnect("changed", &self.listener);
            }
            if let Some(mut new) = new {
                new.connect("changed", &self.listener);
            }
        }
    }
}

fn no_curve() -> Fault {
    Fault("The parent has no curve.".into())
}
