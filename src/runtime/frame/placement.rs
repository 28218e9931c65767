//! Writing frames as floats, in the layouts that instance buffers have.

use bytemuck::{Pod, bytes_of, bytes_of_mut};
use glam::DVec3;

use super::axes::{Axes, quaternion};
use super::batch::{BLOCK, Block, Row, Vectors};
use super::corners::Corners;
use super::flat::headings;
use crate::error::{Result, check_all_finite, check_count, check_point, ensure, numbered};
use crate::numeric::simd::dispatch;
use crate::runtime::Path;
use crate::strided::Strided;

/// The floats that are written for each item. In a matrix, X, Y and Z are where the model's axes
/// point and P is its position. The 2D layouts use the heading in the XY plane, and no up vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// 12 floats, by rows: `Xx Yx Zx Px  Xy Yy Zy Py  Xz Yz Zz Pz`. Godot's `MultiMesh` in 3D.
    #[default]
    Rows3x4 = 0,
    /// 12 floats, by columns: X, Y, Z, P. Unity's `float3x4`.
    Columns3x4 = 1,
    /// 16 floats, by columns: X 0, Y 0, Z 0, P 1. OpenGL, glam's `Mat4` and Unity's `Matrix4x4`.
    Columns4x4 = 2,
    /// 3 floats: P.
    Position = 3,
    /// 4 floats: a quaternion's x, y, z and w.
    Rotation = 4,
    /// 7 floats: P, then the quaternion.
    Pose = 5,
    /// 2D, 8 floats, by rows: `Xx Yx 0 Px  Xy Yy 0 Py`. Godot's `MultiMesh` in 2D.
    Rows2x4 = 6,
    /// 2D, 6 floats, by columns: X, Y, P. Godot's `Transform2D`.
    Columns2x3 = 7,
    /// 2D, 2 floats: P.
    Position2d = 8,
    /// 2D, 3 floats: P, then the angle of X in radians.
    Pose2d = 9,
}

numbered!(
    Layout,
    "layout",
    [
        Rows3x4, Columns3x4, Columns4x4, Position, Rotation, Pose, Rows2x4, Columns2x3, Position2d,
        Pose2d
    ]
);

/// Where one float comes from: a component of a vector, or a number.
#[derive(Clone, Copy)]
enum Source {
    /// A model axis, and a component of it.
    Column(usize, usize),
    Position(usize),
    /// A component of the quaternion. In 2D, the first is the angle.
    Turn(usize),
    Constant(f64),
}

impl Layout {
    /// How many floats each item has.
    pub fn floats(self) -> usize {
        self.sources().len()
    }

    fn is_flat(self) -> bool {
        matches!(self, Self::Rows2x4 | Self::Columns2x3 | Self::Position2d | Self::Pose2d)
    }

    /// Which way along the frame's right a lane lies. With +Z up, the normal in the plane points left.
    fn side(self) -> f64 {
        if self.is_flat() { -1.0 } else { 1.0 }
    }

    #[rustfmt::skip]
    fn sources(self) -> &'static [Source] {
        use Source::{Column as C, Constant, Position as P, Turn};
        const ZERO: Source = Constant(0.0);
        match self {
            Self::Rows3x4 => &[
                C(0, 0), C(1, 0), C(2, 0), P(0),
                C(0, 1), C(1, 1), C(2, 1), P(1),
                C(0, 2), C(1, 2), C(2, 2), P(2),
            ],
            Self::Columns3x4 => &[
                C(0, 0), C(0, 1), C(0, 2),
                C(1, 0), C(1, 1), C(1, 2),
                C(2, 0), C(2, 1), C(2, 2),
                P(0), P(1), P(2),
            ],
            Self::Columns4x4 => &[
                C(0, 0), C(0, 1), C(0, 2), ZERO,
                C(1, 0), C(1, 1), C(1, 2), ZERO,
                C(2, 0), C(2, 1), C(2, 2), ZERO,
                P(0), P(1), P(2), Constant(1.0),
            ],
            Self::Position => &[P(0), P(1), P(2)],
            Self::Rotation => &[Turn(0), Turn(1), Turn(2), Turn(3)],
            Self::Pose => &[P(0), P(1), P(2), Turn(0), Turn(1), Turn(2), Turn(3)],
            Self::Rows2x4 => &[C(0, 0), C(1, 0), ZERO, P(0), C(0, 1), C(1, 1), ZERO, P(1)],
            Self::Columns2x3 => &[C(0, 0), C(0, 1), C(1, 0), C(1, 1), P(0), P(1)],
            Self::Position2d => &[P(0), P(1)],
            Self::Pose2d => &[P(0), P(1), Turn(0)],
        }
    }
}

/// How a batch writes its transforms.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// The floats of each item.
    pub layout: Layout,
    /// Which way the model faces. In 2D only the forward axis counts, and ±Z means +X.
    pub axes: Axes,
    /// Positions are relative to this, so that floats keep their precision far from zero.
    pub origin: DVec3,
}

impl From<Layout> for Placement {
    fn from(layout: Layout) -> Self {
        Self { layout, ..Self::default() }
    }
}

impl Path {
    /// The frame at each distance, as floats. `T` is any type of the layout's size, such as
    /// `[f32; 12]` or `Mat4`. Bad items are as in [`Self::positions`].
    pub fn transforms<'a, T: Pod>(
        &self,
        distances: &[f64],
        placement: &Placement,
        out: impl Into<Strided<'a, T>>,
    ) -> Result<()> {
        let mut out = out.into();
        placement.check(&out, distances.len())?;
        self.place_all(distances, placement, &mut |placer| placer.write(&mut out))
    }

    /// Not generic, so that there is one copy of it whatever is written.
    fn place_all(
        &self,
        distances: &[f64],
        placement: &Placement,
        write: &mut dyn FnMut(&Placer),
    ) -> Result<()> {
        let (mut placer, mut finite) = (Placer::new(self, placement), true);
        for distances in distances.chunks(BLOCK) {
            finite &= placer.place(distances, &[0.0; BLOCK], &[1.0; BLOCK]);
            write(&placer);
        }
        if finite { Ok(()) } else { check_all_finite("distances", distances) }
    }
}

impl Placement {
    pub(crate) fn check<T: Pod>(&self, out: &Strided<T>, count: usize) -> Result<()> {
        self.check_sizes(size_of::<T>(), out.len(), count)
    }

    #[inline(never)]
    fn check_sizes(&self, size: usize, room: usize, count: usize) -> Result<()> {
        let (layout, floats) = (self.layout, self.layout.floats());
        ensure!(
            size == 4 * floats,
            InvalidArgument,
            "each item of out has {size} bytes, but layout {layout:?} writes {floats} floats"
        );
        check_count("out", room, count)?;
        check_point("origin", self.origin)
    }
}

/// Turns blocks of distances into floats. Only the last copy depends on the type of the output.
#[repr(C)]
pub(crate) struct Placer<'a> {
    block: Block,
    right: Vectors,
    turn: [Row; 4],
    /// Each item's first four floats, then each item's next four, and so on.
    quads: [[[f32; 4]; BLOCK]; 4],
    path: &'a Path,
    placement: &'a Placement,
    corners: Option<Corners<'a>>,
}

impl<'a> Placer<'a> {
    #[inline(always)]
    pub fn new(path: &'a Path, placement: &'a Placement) -> Self {
        let (turn, quads) = ([[0.0; BLOCK]; 4], [[[0.0; 4]; BLOCK]; 4]);
        let (block, right) = (Block::new(), Vectors::ZERO);
        Self { path, placement, block, right, turn, quads, corners: None }
    }

    /// Makes items that have lanes go round the path's corners.
    pub fn round_corners(&mut self) {
        self.corners = Corners::new(self.path, self.placement.layout.is_flat());
    }

    /// Works out one block, and returns whether its distances were all finite. Each item is moved
    /// sideways by its lane, and turned about if its facing is -1 and not 1.
    pub fn place(&mut self, distances: &[f64], lanes: &Row, facings: &Row) -> bool {
        let finite = self.block.fill(self.path, distances, self.placement.layout.is_flat());
        if let Some(corners) = &self.corners {
            let Block { position, forward, up, .. } = &mut self.block;
            for (index, (&distance, lane)) in distances.iter().zip(lanes).enumerate() {
                let right = forward.get(index).cross(up.get(index));
                let offset = self.placement.layout.side() * lane;
                position
                    .set(index, position.get(index) + corners.correction(distance, offset, right));
            }
        }
        dispatch!(_ => self.convert(distances.len(), lanes, facings));
        finite
    }

    /// Copies the block that was last placed to the front of `rest`, which loses those items.
    #[inline(never)]
    pub fn write<T: Pod>(&self, rest: &mut Strided<T>) {
        let mut out = rest.take_front(rest.len().min(BLOCK));
        for index in 0..out.len() {
            let mut item = T::zeroed();
            for (bytes, quads) in bytes_of_mut(&mut item).chunks_mut(16).zip(&self.quads) {
                bytes.copy_from_slice(&bytes_of(&quads[index])[..bytes.len()]);
            }
            out.set(index, item);
        }
    }

    #[inline(always)]
    fn convert(&mut self, count: usize, lanes: &Row, facings: &Row) {
        let Placement { layout, axes, origin } = *self.placement;
        let (Block { position, forward, up, .. }, right) = (&mut self.block, &mut self.right);
        let padded = count.next_multiple_of(16).min(BLOCK);
        let (axes, side) = (if layout.is_flat() { axes.flattened() } else { axes }, layout.side());
        for index in 0..padded {
            let sideways = forward.get(index).cross(up.get(index));
            position.set(index, (position.get(index) - origin) + sideways * (side * lanes[index]));
            forward.set(index, forward.get(index) * facings[index]);
            right.set(index, sideways * facings[index]);
        }

        let directions = [&*forward, &*up, &*right];
        let columns = axes.sources().map(|(source, sign)| (directions[source], sign));
        let [(x, x_sign), (y, y_sign), (z, z_sign)] = columns;
        if layout == Layout::Pose2d {
            headings(x, x_sign, &mut self.turn[0][..count]);
        } else if matches!(layout, Layout::Rotation | Layout::Pose) {
            let [qx, qy, qz, qw] = &mut self.turn;
            for index in 0..padded {
                let matrix = [x.get(index) * x_sign, y.get(index) * y_sign, z.get(index) * z_sign];
                [qx[index], qy[index], qz[index], qw[index]] = quaternion(matrix);
            }
        }

        for (sources, quads) in layout.sources().chunks(4).zip(&mut self.quads) {
            let mut rows = [(&[1.0; BLOCK], 0.0); 4];
            for (row, &source) in rows.iter_mut().zip(sources) {
                *row = match source {
                    Source::Column(axis, part) => (&columns[axis].0.0[part], columns[axis].1),
                    Source::Position(part) => (&position.0[part], 1.0),
                    Source::Turn(part) => (&self.turn[part], 1.0),
                    Source::Constant(value) => (row.0, value),
                };
            }
            for (index, quad) in quads[..padded].iter_mut().enumerate() {
                for (float, (row, factor)) in quad.iter_mut().zip(rows) {
                    *float = row[index] as f32 * factor as f32;
                }
            }
        }
    }
}
