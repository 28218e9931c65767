// arcway for JavaScript. Each call converts its arguments and calls the C interface.
export { ArcwayError, init, version, type Point, type Vec3 } from "./boundary.js";
export { Curve, type CurveInfo, type CurveKind, type CurveOptions } from "./curve.js";
export {
  Path,
  type BakeOptions,
  type BatchOptions,
  type Closest,
  type Crossing,
  type Crowd,
  type Frame,
  type Offset,
  type PathReport,
  type Placement,
  type Wrap,
} from "./path.js";
export { Profile, type ProfileState, type SpeedLimits } from "./profile.js";
export { legSideways, Trajectory, type Leg, type TrajectoryKind } from "./trajectory.js";
