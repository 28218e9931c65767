//! New paths from old ones.

use arcway::glam::DAffine3;
use arcway::{Offset, Path};
use godot::prelude::*;

use super::{ArcwayPath, Made};
use crate::convert::{Vector, exact_basis, exact_basis_2d};
use crate::fault::{Fault, Outcome, index};

#[godot_api(secondary)]
impl ArcwayPath {
    /// This path after a transform, such as its node's global one, with true distances there.
    #[func]
    fn transformed(&self, transform: Transform3D) -> Made {
        let (matrix3, translation) = (exact_basis(transform.basis), transform.origin.exact());
        Ok(Self::holding(self.path()?.transformed(&DAffine3 { matrix3, translation })?))
    }

    /// This path after a 2D transform, with true distances there.
    #[func]
    fn transformed_2d(&self, transform: Transform2D) -> Made {
        let (matrix3, translation) = (exact_basis_2d(transform), transform.origin.exact());
        Ok(Self::holding(self.path()?.transformed(&DAffine3 { matrix3, translation })?))
    }

    /// The lane that runs to the right of this path and above it, with its own true distances.
    #[func]
    fn offset(&self, sideways: f64, #[opt(default = 0.0)] up: f64) -> Made {
        Ok(Self::holding(self.path()?.offset(&Offset { up, ..Offset::lane(sideways) })?))
    }

    /// The lane along this path's 2D normal, with its own true distances.
    #[func]
    fn offset_2d(&self, sideways: f64) -> Made {
        Ok(Self::holding(self.path()?.offset(&Offset::lane_2d(sideways))?))
    }

    /// The part between two distances.
    #[func]
    fn slice(&self, from: f64, to: f64) -> Made {
        Ok(Self::holding(self.path()?.slice(from, to)?))
    }

    /// The same way, from end to start.
    #[func]
    fn reversed(&self) -> Made {
        Ok(Self::holding(self.path()?.reversed()?))
    }

    /// A route along each of `parts` in turn. A gap that rounding explains is welded, as is one up to
    /// `weld` wide. A straight bridge crosses any other.
    #[func]
    fn join(
        parts: AnyArray,
        #[opt(default = false)] closed: bool,
        #[opt(default = 0.0)] weld: f64,
    ) -> Made {
        let parts = parts.iter_shared().map(|part| {
            let wrong = |_| Fault("an item of parts is not an ArcwayPath".into());
            Self::held("parts", Some(part.try_to().map_err(wrong)?))
        });
        let parts = parts.collect::<Outcome<Vec<_>>>()?;
        let parts: Vec<&Path> = parts.iter().map(|part| &**part).collect();
        Ok(Self::holding(Path::join_within(&parts, closed, weld)?))
    }

    /// The place that `distance` along a lane, slice, reverse or route stands for: which `parent`
    /// among a route's parts, and the `distance` along it.
    #[func]
    fn to_parent(&self, distance: f64) -> Outcome<VarDictionary> {
        let place = self.path()?.to_parent(distance)?;
        Ok(vdict! { "parent" => place.parent as i64, "distance" => place.distance })
    }

    /// The inverse of `to_parent`. `parent` is 0 unless this is a route.
    #[func(rename = from_parent)]
    fn distance_from_parent(&self, parent: i64, distance: f64) -> Outcome<f64> {
        Ok(self.path()?.from_parent(index("parent", parent, arcway::MAX_SEGMENTS)?, distance)?)
    }
}
