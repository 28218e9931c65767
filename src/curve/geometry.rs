//! From what defines a curve's shape to its block, and the same checks for a block that was saved.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::derivation::{Chain, Derivation};
use super::kind::count_segments;
use super::{Curve, CurveKind, arc, rounded, spline};
use crate::block::{Asset, Block, Header, Section, Sections};
use crate::error::{Result, check_count, check_finite, check_number, check_points, ensure, error};
use crate::memory::List;
use crate::trajectory::{Leg, Trajectory};

/// What defines a curve's shape. It is not trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Geometry<'a> {
    pub kind: CurveKind,
    pub closed: bool,
    pub parameter: f64,
    pub points: &'a [DVec3],
    pub trajectory: Option<&'a Trajectory>,
    pub derivation: Option<Derivation<'a>>,
}

/// What follows from a geometry, and takes too long to work out in each query.
#[derive(Default)]
struct Computed {
    segments: usize,
    /// A spline's velocity on leaving and on arriving, for each segment.
    velocities: List<[DVec3; 2]>,
    chain: Chain,
}

impl<'a> Geometry<'a> {
    pub fn new(kind: CurveKind, points: &'a [DVec3], closed: bool, parameter: f64) -> Self {
        Self { kind, closed, parameter, points, trajectory: None, derivation: None }
    }

    /// Its curve, with nothing attached.
    pub fn to_curve(self) -> Result<Curve> {
        let computed = self.compute()?;
        let record = self.derivation.map(Derivation::record);
        let kind = self.trajectory.map(|trajectory| trajectory.kind() as u32);
        let mut sections = Sections::default();
        sections.set(Section::Points, self.points);
        sections.set(Section::Velocities, &computed.velocities);
        sections.set(Section::Knots, &computed.chain.knots);
        sections.set(Section::Pieces, &computed.chain.pieces);
        if let Some(derivation) = self.derivation {
            sections.set(Section::Pieces, derivation.pieces);
            sections.set(Section::Derivation, record.as_slice());
            sections.set(Section::Links, derivation.links);
            sections.set(Section::Kinks, derivation.kinks);
        }
        if let Some(trajectory) = self.trajectory {
            sections.set(Section::TrajectoryKind, kind.as_slice());
            sections.set(Section::TrajectoryParameters, trajectory.parameters());
        }
        let (kind, closed, segments) =
            (self.kind as u8, self.closed.into(), computed.segments as u32);
        let header = Header {
            kind,
            closed,
            segments,
            parameter: self.parameter,
            ..Header::new(Asset::Curve)
        };
        let block = Block::new(header, &sections)?;
        if let Some(trajectory) = self.trajectory {
            block.holder().trajectory.get_or_init(|| trajectory.clone());
        }
        Ok(Curve { block })
    }

    fn compute(&self) -> Result<Computed> {
        let Self { kind, closed, parameter, points, .. } = *self;
        let plain = |segments: usize| Computed { segments, ..Computed::default() };
        let chained = |chain: Chain| Computed { segments: chain.pieces.len(), chain, ..plain(0) };
        let segments = match (kind, self.trajectory, self.derivation) {
            (CurveKind::Trajectory, Some(trajectory), None) if !closed => {
                check_count("points", points.len(), 3)?;
                Leg { from: points[0], to: points[1], offset: points[2] }.check("leg")?;
                let swing = points[2].abs().max_element() * trajectory.steepness();
                check_number("leg.offset times the trajectory's slope", swing).map(|()| 1)?
            }
            (CurveKind::Derived, None, Some(derivation)) => {
                derivation.check(points, closed).map(|()| derivation.pieces.len())?
            }
            (_, None, None) => count_segments(kind, points.len(), closed)?,
            _ => return Err(error!(InvalidArgument, "its parts do not suit a {kind:?} curve")),
        };
        check_points("points", points)?;
        let alpha = || {
            check_finite("alpha", parameter)?;
            let known = (0.0..=1.0).contains(&parameter);
            ensure!(known, InvalidArgument, "alpha is {parameter}, but must be from 0 to 1");
            Ok(parameter)
        };
        Ok(match kind {
            CurveKind::CatmullRom => alpha().map(|_| plain(segments))?,
            CurveKind::Spline => Computed {
                velocities: spline::velocities(points, closed, alpha()?)?,
                ..plain(segments)
            },
            CurveKind::Arc => chained(arc::chain([0, 1, 2].map(|i| points[i]), closed, parameter)?),
            CurveKind::RoundedPolyline => chained(rounded::chain(points, closed, parameter)?),
            _ => {
                let unused = parameter == 0.0;
                ensure!(unused, InvalidArgument, "parameter must be 0 for a {kind:?} curve");
                plain(segments)
            }
        })
    }
}

impl Curve {
    /// A derived curve from its [`Self::points`] and [`Self::derivation`], which are not trusted.
    pub(crate) fn from_derivation(
        points: &[DVec3],
        closed: bool,
        derivation: Derivation,
    ) -> Result<Self> {
        let plain = Geometry::new(CurveKind::Derived, points, closed, 0.0);
        Geometry { derivation: Some(derivation), ..plain }.to_curve()
    }

    pub(crate) fn geometry(&self) -> Geometry<'_> {
        let plain = Geometry::new(self.kind(), self.points(), self.is_closed(), self.parameter());
        Geometry { trajectory: self.trajectory(), derivation: self.derivation(), ..plain }
    }

    /// The header of a block that holds only this curve.
    pub(crate) fn header(&self) -> Header {
        let Header { kind, closed, segments, parameter, .. } = *self.block.header();
        Header { kind, closed, segments, parameter, ..Header::new(Asset::Curve) }
    }

    /// The same curve in a block of its own, which keeps no path alive and borrows nothing.
    pub(crate) fn detached(&self) -> Result<Self> {
        let block = Block::new(self.header(), &self.block.curve_sections())?;
        Ok(Self { block: block.with_trajectory_of(&self.block) })
    }

    /// The curve in a saved block, with all the checks that a caller's arguments get.
    pub(crate) fn checked(block: Block) -> Result<Self> {
        let Header { kind, closed, segments, parameter, .. } = *block.header();
        let kind = CurveKind::try_from(u32::from(kind))?;
        ensure!(closed <= 1, InvalidData, "closed is {closed}, not 0 or 1");
        if !block.items::<u32>(Section::TrajectoryKind).is_empty() {
            let trajectory = block.read_trajectory()?;
            block.holder().trajectory.get_or_init(|| trajectory);
        }
        // Otherwise one number could ask for millions of segments.
        let room = block.items::<DVec3>(Section::Knots).len() as f64;
        let too_small = kind == CurveKind::Arc && parameter.abs() / FRAC_PI_2 > room;
        ensure!(!too_small, InvalidData, "the file is too small for an angle of {parameter:e}");

        let curve = Self { block };
        let Computed { segments: count, velocities, chain } = curve.geometry().compute()?;
        ensure!(
            count == segments as usize
                && curve.block.holds(Section::Velocities, &velocities)
                && curve.block.holds(Section::Knots, &chain.knots)
                && (kind == CurveKind::Derived
                    || curve.block.holds(Section::Pieces, &chain.pieces)),
            InvalidData,
            "the curve's segments do not follow from its points"
        );
        curve.attachments()?.check(&curve)?;
        Ok(curve)
    }
}

impl Block {
    /// The trajectory that its sections describe, with all the checks that a caller's gets.
    pub fn read_trajectory(&self) -> Result<Trajectory> {
        let &[kind] = self.items::<u32>(Section::TrajectoryKind) else {
            return Err(error!(InvalidData, "the trajectory's kind is missing"));
        };
        Trajectory::new(kind.try_into()?, self.items(Section::TrajectoryParameters))
    }
}
