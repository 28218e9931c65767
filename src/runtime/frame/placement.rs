//! Writing frames as floats, in the layouts that instance buffers have.

use bytemuck::Pod;
use glam::DVec3;

use super::Frame;
use super::axes::{Axes, quaternion};
use super::batch::{CHUNK, Chunk, FEW, Row, Vectors};
use super::corners::Corners;
use super::flat::{heading, headings};
use crate::error::{Result, check_all_finite, check_count, check_point, ensure, numbered};
use crate::numeric::simd::dispatch;
use crate::runtime::Path;
use crate::strided::{AnyStrided, Strided};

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

/// Runs `$body` with `$known` as a constant that equals `$layout`, so that the compiler can look
/// up its size and its sources.
macro_rules! with_constant {
    ($layout:expr, $known:ident => $body:expr) => {
        with_constant!(@ $layout, $known => $body; Rows3x4 Columns3x4 Columns4x4 Position Rotation
            Pose Rows2x4 Columns2x3 Position2d Pose2d)
    };
    (@ $layout:expr, $known:ident => $body:expr; $($each:ident)+) => {
        match $layout {
            $(Layout::$each => {
                const $known: Layout = Layout::$each;
                $body
            })+
        }
    };
}

impl Layout {
    /// How many floats each item has.
    pub const fn floats(self) -> usize {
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
    #[inline(always)]
    const fn sources(self) -> &'static [Source] {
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

    /// One item's floats, from where the model's axes point and its position.
    #[inline(always)]
    fn gather<const N: usize>(self, columns: [DVec3; 3], position: DVec3) -> [f32; N] {
        let turn = match self {
            Self::Pose2d => [heading(columns[0]); 4],
            Self::Rotation | Self::Pose => quaternion(columns),
            _ => [0.0; 4],
        };
        // A loop would be unrolled too late for the columns to stay in registers.
        macro_rules! floats {
            ($($index:literal)+) => {
                [$(match self.sources().get($index) {
                    Some(&Source::Column(axis, part)) => columns[axis][part] as f32,
                    Some(&Source::Position(part)) => position[part] as f32,
                    Some(&Source::Turn(part)) => turn[part] as f32,
                    Some(&Source::Constant(value)) => value as f32,
                    None => 0.0,
                }),+]
            };
        }
        let floats = floats!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        *floats.first_chunk().expect("no layout has more floats")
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
        self.place(distances, placement, out.into().into())
    }

    #[inline(always)]
    pub(crate) fn place(
        &self,
        distances: &[f64],
        placement: &Placement,
        mut out: AnyStrided,
    ) -> Result<()> {
        placement.check(&out, distances.len())?;
        let mut finite = true;
        if distances.len() <= FEW {
            let placer = SinglePlacer::new(self, placement, false);
            for &distance in distances {
                placer.place(distance, 0.0, 1.0, &mut out);
                finite &= distance.is_finite();
            }
        } else {
            finite = self.place_blocks(distances, placement, &mut out);
        }
        if finite { Ok(()) } else { check_all_finite("distances", distances) }
    }

    /// Returns whether the distances were all finite.
    #[inline(never)]
    fn place_blocks(&self, distances: &[f64], placement: &Placement, out: &mut AnyStrided) -> bool {
        let (mut placer, mut finite) = (Placer::new(self, placement, false), true);
        for distances in distances.chunks(CHUNK) {
            finite &= placer.place(distances, &[0.0; CHUNK], &[1.0; CHUNK], out);
        }
        finite
    }
}

impl Placement {
    #[inline(always)]
    pub(crate) fn check(&self, out: &AnyStrided, count: usize) -> Result<()> {
        let size = out.item_bytes();
        let (layout, floats) = (self.layout, self.layout.floats());
        ensure!(
            size == 4 * floats,
            InvalidArgument,
            "each item of out has {size} bytes, but layout {layout:?} writes {floats} floats"
        );
        check_count("out", out.len(), count)?;
        check_point("origin", self.origin)
    }

    #[inline(always)]
    fn model_axes(&self) -> Axes {
        if self.layout.is_flat() { self.axes.flattened() } else { self.axes }
    }

    /// The position of an item in its lane, and its forward and right as it faces.
    #[inline(always)]
    fn pose(&self, frame: Frame, lane: f64, facing: f64) -> [DVec3; 3] {
        let (right, offset) = (frame.right(), self.layout.side() * lane);
        [(frame.position - self.origin) + right * offset, frame.forward * facing, right * facing]
    }
}

/// Gives the bits of a [`Placer`] for one item at a time, and has no chunk to clear.
#[derive(Clone, Copy)]
pub(crate) struct SinglePlacer<'a> {
    path: &'a Path,
    placement: &'a Placement,
    corners: Option<Corners<'a>>,
}

impl<'a> SinglePlacer<'a> {
    /// Items that `have_lanes` go round the path's corners.
    #[inline(always)]
    pub fn new(path: &'a Path, placement: &'a Placement, have_lanes: bool) -> Self {
        let corners = have_lanes.then(|| Corners::new(path, placement.layout.is_flat())).flatten();
        Self { path, placement, corners }
    }

    /// As [`Placer::place`].
    #[inline(never)]
    pub fn place(&self, distance: f64, lane: f64, facing: f64, rest: &mut AnyStrided) {
        if self.placement.layout.is_flat() || self.corners.is_some() {
            return self.place_any(distance, lane, facing, rest);
        }
        // Keeping the frame in registers lets one call's arithmetic overlap the next's.
        self.path.with_frame(
            distance,
            #[inline(always)]
            move |frame| self.write(frame, lane, facing, rest),
        );
    }

    #[inline(never)]
    fn place_any(&self, distance: f64, lane: f64, facing: f64, rest: &mut AnyStrided) {
        let mut frame = match self.placement.layout.is_flat() {
            true => self.path.flat_frame(distance),
            false => self.path.frame(distance),
        };
        if let Some(corners) = &self.corners {
            frame.position += self.correction(corners, frame, distance, lane);
        }
        self.write(frame, lane, facing, rest);
    }

    #[inline(always)]
    fn write(&self, frame: Frame, lane: f64, facing: f64, rest: &mut AnyStrided) {
        let [position, forward, right] = self.placement.pose(frame, lane, facing);
        let columns = self.placement.model_axes().columns([forward, frame.up, right]);
        with_constant!(self.placement.layout, LAYOUT => {
            rest.take_front(1).set(0, LAYOUT.gather::<{ LAYOUT.floats() }>(columns, position));
        });
    }

    #[inline(always)]
    fn correction(&self, corners: &Corners, frame: Frame, distance: f64, lane: f64) -> DVec3 {
        corners.correction(distance, self.placement.layout.side() * lane, frame.right())
    }
}

/// Turns chunks of distances into floats.
#[repr(C)]
pub(crate) struct Placer<'a> {
    chunk: Chunk,
    right: Vectors,
    turn: [Row; 4],
    /// Each item's first four floats, then each item's next four, and so on.
    quads: [[[f32; 4]; CHUNK]; 4],
    single: SinglePlacer<'a>,
}

impl<'a> Placer<'a> {
    /// As [`SinglePlacer::new`].
    #[inline(always)]
    pub fn new(path: &'a Path, placement: &'a Placement, have_lanes: bool) -> Self {
        let single = SinglePlacer::new(path, placement, have_lanes);
        let (turn, quads) = ([[0.0; CHUNK]; 4], [[[0.0; 4]; CHUNK]; 4]);
        let (chunk, right) = (Chunk::new(), Vectors::ZERO);
        Self { chunk, right, turn, quads, single }
    }

    /// Writes one chunk to the front of `rest`, which loses those items, and returns whether its
    /// distances were all finite. Each item is moved sideways by its lane, and turned about if its
    /// facing is -1 and not 1.
    pub fn place(
        &mut self,
        distances: &[f64],
        lanes: &Row,
        facings: &Row,
        rest: &mut AnyStrided,
    ) -> bool {
        let Self { chunk, single, .. } = self;
        let finite = chunk.fill(single.path, distances, single.placement.layout.is_flat());
        if let Some(corners) = &single.corners {
            for (index, (&distance, &lane)) in distances.iter().zip(lanes).enumerate() {
                let frame = chunk.frame(index);
                let correction = single.correction(corners, frame, distance, lane);
                chunk.position.set(index, frame.position + correction);
            }
        }
        dispatch!(_ => self.convert(distances.len(), lanes, facings));
        with_constant!(self.single.placement.layout, LAYOUT => {
            self.write::<{ LAYOUT.floats() }>(rest.take_front(distances.len()));
        });
        finite
    }

    #[inline(never)]
    fn write<const N: usize>(&self, mut out: Strided<[f32; N]>) {
        for index in 0..out.len().min(CHUNK) {
            let mut item = [0.0; N];
            for (floats, quads) in item.chunks_mut(4).zip(&self.quads) {
                floats.copy_from_slice(&quads[index][..floats.len()]);
            }
            out.set(index, item);
        }
    }

    #[inline(always)]
    fn convert(&mut self, count: usize, lanes: &Row, facings: &Row) {
        let placement = *self.single.placement;
        let (layout, axes) = (placement.layout, placement.model_axes());
        let padded = count.next_multiple_of(16).min(CHUNK);
        for index in 0..padded {
            let [position, forward, right] =
                placement.pose(self.chunk.frame(index), lanes[index], facings[index]);
            self.chunk.position.set(index, position);
            self.chunk.forward.set(index, forward);
            self.right.set(index, right);
        }

        let Chunk { position, forward, up, .. } = &self.chunk;
        let directions = [forward, up, &self.right];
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
            let mut rows = [(&[1.0; CHUNK], 0.0); 4];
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
