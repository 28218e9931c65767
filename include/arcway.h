/* arcway: constant-speed motion along curves. Generated from src/ffi by `make header`.
 *
 * These rules hold for every call, unless its own comment says otherwise.
 * - Failure: a call that can fail returns a status, and arcway_last_error() names the argument
 *   and the cause. Outputs are left harmless: a null handle, or finite numbers. An edit that
 *   fails (arcway_path_rebake, arcway_curve_with_points) leaves *out as it was instead, and a
 *   batch that is refused as a whole writes nothing.
 * - Ownership: a handle that a call gives you is yours to release. Releasing null does nothing.
 *   A handle keeps alive whatever it needs. Arrays are read during the call and not kept.
 * - Threads: handles other than a slot are immutable, and any thread may use any handle at any
 *   time. The library starts no threads. No query allocates or locks.
 * - Engines: traps for invalid and divide-by-zero, and flush-to-zero, may be on, and the mode is
 *   left as it was. A query takes at most 16 KB of stack, and any other call 32 KB.
 * - Units: `distance` is measured along the curve from its start, in the points' own unit.
 *   `t` is a curve's parameter: 0 to its number of segments, with knot i at t = i.
 *   Angles are in radians. Flags are uint32_t, with zero for false.
 * - Options: zero means "the default", and a null pointer means "all defaults". A `size` field is
 *   always the caller's to set, to sizeof the struct.
 * - Arrays: one of no items may be null. A batch's outputs must not overlap its inputs.
 */

#ifndef ARCWAY_H
#define ARCWAY_H

#include <stddef.h>
#include <stdint.h>

/**
 * A batch writes three floats for each item.
 */
#define ARCWAY_FORMAT_FLOAT3 0

/**
 * A batch writes two floats for each item: x and y.
 */
#define ARCWAY_FORMAT_FLOAT2 1

/**
 * A batch writes three doubles for each item, as an `ArcwayVec3`.
 */
#define ARCWAY_FORMAT_DOUBLE3 2

/**
 * A batch writes two doubles for each item: x and y.
 */
#define ARCWAY_FORMAT_DOUBLE2 3

/**
 * No parameters.
 */
#define ARCWAY_TRAJECTORY_KIND_LINEAR 0

/**
 * The parameters are waves, amplitude, enveloped (0 or 1) and arch.
 */
#define ARCWAY_TRAJECTORY_KIND_SINE 1

/**
 * The parameters are the coefficients a2 to an.
 */
#define ARCWAY_TRAJECTORY_KIND_POLYNOMIAL 2

/**
 * The parameters are the offsets, whether given or drawn.
 */
#define ARCWAY_TRAJECTORY_KIND_SPLINE 3

/**
 * The points are a knot and two handles for each segment, then the last knot if it is open.
 */
#define ARCWAY_CURVE_KIND_BEZIER 0

/**
 * The points are the knots, and the parameter is alpha.
 */
#define ARCWAY_CURVE_KIND_CATMULL_ROM 1

/**
 * Three points for each knot: the tangent on arriving, the position, the tangent on leaving.
 */
#define ARCWAY_CURVE_KIND_HERMITE 2

/**
 * The points are the knots.
 */
#define ARCWAY_CURVE_KIND_POLYLINE 3

/**
 * The points are the leg's `from`, `to` and `offset`.
 */
#define ARCWAY_CURVE_KIND_TRAJECTORY 4

/**
 * The points are the knots of a spline with continuous curvature, and the parameter is alpha.
 */
#define ARCWAY_CURVE_KIND_SPLINE 5

/**
 * The points are the control points of a uniform cubic B-spline.
 */
#define ARCWAY_CURVE_KIND_B_SPLINE 6

/**
 * The points are the centre, the start and the axis, and the parameter is the angle.
 */
#define ARCWAY_CURVE_KIND_ARC 7

/**
 * The points are the corners before rounding, and the parameter is the radius.
 */
#define ARCWAY_CURVE_KIND_ROUNDED_POLYLINE 8

/**
 * Made from a path. The points are the knots, which alone do not define it.
 */
#define ARCWAY_CURVE_KIND_DERIVED 9

/**
 * Authored if the curve has ups, and otherwise upright.
 */
#define ARCWAY_FRAME_MODE_AUTOMATIC 0

/**
 * With the least twist, for coasters and loops.
 */
#define ARCWAY_FRAME_MODE_TRANSPORTED 1

/**
 * From the curve's up vector at each knot.
 */
#define ARCWAY_FRAME_MODE_AUTHORED 2

/**
 * Level and head up, for cars and cameras.
 */
#define ARCWAY_FRAME_MODE_UPRIGHT 3

/**
 * Rolls and ups blend by distance, with a continuous rate.
 */
#define ARCWAY_BLEND_SMOOTH 0

/**
 * Rolls and ups are linear in distance between knots.
 */
#define ARCWAY_BLEND_EVEN 1

/**
 * Rolls and ups are linear in t between knots, as in Godot and Unity.
 */
#define ARCWAY_BLEND_PARAMETER 2

/**
 * A follower keeps its place on the curve: it stays put unless its own part was edited.
 */
#define ARCWAY_KEEP_PLACE 0

/**
 * A follower keeps its distance from the start, held to the new length.
 */
#define ARCWAY_KEEP_DISTANCE 1

/**
 * A follower keeps its share of the whole length.
 */
#define ARCWAY_KEEP_FRACTION 2

/**
 * A channel has one value at each knot, and no keys.
 */
#define ARCWAY_ANCHOR_KNOTS 0

/**
 * A channel's keys are distances along the path.
 */
#define ARCWAY_ANCHOR_DISTANCES 1

/**
 * A channel's keys are values of t, which stay put when another part of the curve is edited.
 */
#define ARCWAY_ANCHOR_PARAMETERS 2

/**
 * A channel follows a straight line between keys.
 */
#define ARCWAY_INTERPOLATION_LINEAR 0

/**
 * Each of a channel's values holds until the next key.
 */
#define ARCWAY_INTERPOLATION_STEP 1

/**
 * A channel has a continuous slope, and never goes beyond the keys on either side.
 */
#define ARCWAY_INTERPOLATION_SMOOTH 2

/**
 * As a model's forward axis, -Z. As its up axis, +Y, or +Z if it faces along Y.
 */
#define ARCWAY_AXIS_DEFAULT 0

/**
 * The model's +X.
 */
#define ARCWAY_AXIS_X 1

/**
 * The model's +Y.
 */
#define ARCWAY_AXIS_Y 2

/**
 * The model's +Z.
 */
#define ARCWAY_AXIS_Z 3

/**
 * The model's -X.
 */
#define ARCWAY_AXIS_NEG_X 4

/**
 * The model's -Y.
 */
#define ARCWAY_AXIS_NEG_Y 5

/**
 * The model's -Z.
 */
#define ARCWAY_AXIS_NEG_Z 6

/**
 * 12 floats by rows, `Xx Yx Zx Px  Xy Yy Zy Py  Xz Yz Zz Pz`, where X, Y and Z are the model's
 * axes and P is its position. Godot's MultiMesh in 3D.
 */
#define ARCWAY_LAYOUT_ROWS_3X4 0

/**
 * 12 floats by columns: X, Y, Z, P. Unity's float3x4.
 */
#define ARCWAY_LAYOUT_COLUMNS_3X4 1

/**
 * 16 floats by columns: X 0, Y 0, Z 0, P 1. OpenGL, GLM and Unity's Matrix4x4.
 */
#define ARCWAY_LAYOUT_COLUMNS_4X4 2

/**
 * 3 floats: P.
 */
#define ARCWAY_LAYOUT_POSITION 3

/**
 * 4 floats: a quaternion's x, y, z and w.
 */
#define ARCWAY_LAYOUT_ROTATION 4

/**
 * 7 floats: P, then the quaternion.
 */
#define ARCWAY_LAYOUT_POSE 5

/**
 * 2D, 8 floats by rows: `Xx Yx 0 Px  Xy Yy 0 Py`. Godot's MultiMesh in 2D.
 */
#define ARCWAY_LAYOUT_ROWS_2X4 6

/**
 * 2D, 6 floats by columns: X, Y, P. Godot's Transform2D.
 */
#define ARCWAY_LAYOUT_COLUMNS_2X3 7

/**
 * 2D, 2 floats: P.
 */
#define ARCWAY_LAYOUT_POSITION_2D 8

/**
 * 2D, 3 floats: P, then the angle of X in radians.
 */
#define ARCWAY_LAYOUT_POSE_2D 9

/**
 * Loops a closed path and clamps an open one.
 */
#define ARCWAY_WRAP_AUTO 0

/**
 * Stops at either end.
 */
#define ARCWAY_WRAP_CLAMP 1

/**
 * Goes on from the other end.
 */
#define ARCWAY_WRAP_LOOP 2

/**
 * Turns back at either end. Each way is one lap.
 */
#define ARCWAY_WRAP_PING_PONG 3

/**
 * A run starts at `start_speed` and ends at `end_speed`.
 */
#define ARCWAY_RUN_ENDS_SPEEDS 0

/**
 * A run starts at `start_speed` and finishes as fast as the limits allow.
 */
#define ARCWAY_RUN_ENDS_FREE_END 1

/**
 * A run laps a closed path again and again, ending each lap at the speed it began with.
 */
#define ARCWAY_RUN_ENDS_FLYING_LAP 2

/**
 * With u as the share of the time, the share of the distance is u.
 */
#define ARCWAY_EASING_LINEAR 0

/**
 * u^2.
 */
#define ARCWAY_EASING_QUADRATIC_IN 1

/**
 * 1 - (1 - u)^2.
 */
#define ARCWAY_EASING_QUADRATIC_OUT 2

/**
 * 2u^2 up to half way, then its mirror image.
 */
#define ARCWAY_EASING_QUADRATIC_IN_OUT 3

/**
 * u^3.
 */
#define ARCWAY_EASING_CUBIC_IN 4

/**
 * 1 - (1 - u)^3.
 */
#define ARCWAY_EASING_CUBIC_OUT 5

/**
 * 4u^3 up to half way, then its mirror image.
 */
#define ARCWAY_EASING_CUBIC_IN_OUT 6

/**
 * 1 - cos(pi u / 2).
 */
#define ARCWAY_EASING_SINE_IN 7

/**
 * sin(pi u / 2).
 */
#define ARCWAY_EASING_SINE_OUT 8

/**
 * (1 - cos(pi u)) / 2.
 */
#define ARCWAY_EASING_SINE_IN_OUT 9

/**
 * 3u^2 - 2u^3.
 */
#define ARCWAY_EASING_SMOOTHSTEP 10

/**
 * This header's major version.
 */
#define ARCWAY_VERSION_MAJOR 0

/**
 * This header's minor version.
 */
#define ARCWAY_VERSION_MINOR 2

/**
 * This header's patch version.
 */
#define ARCWAY_VERSION_PATCH 0

/**
 * This header's version as one number, which grows with each release.
 */
#define ARCWAY_VERSION (((ARCWAY_VERSION_MAJOR * 1000000) + (ARCWAY_VERSION_MINOR * 1000)) + ARCWAY_VERSION_PATCH)

/**
 * Geometry as it was authored, with the data attached to it.
 */
typedef struct ArcwayCurve ArcwayCurve;

/**
 * A curve, its arc-length table and its error report, made together.
 */
typedef struct ArcwayPath ArcwayPath;

/**
 * Maps time to distance, speed and acceleration, and distance to time. It keeps no hold on a path.
 */
typedef struct ArcwayProfile ArcwayProfile;

/**
 * Holds one path, which any thread may read or replace. Readers never wait.
 */
typedef struct ArcwaySlot ArcwaySlot;

/**
 * An offset k(t) with k(0) = k(1) = 0, usable on any leg.
 */
typedef struct ArcwayTrajectory ArcwayTrajectory;

/**
 * Zero for success, or one of `ARCWAY_STATUS_*`.
 */
typedef int32_t ArcwayStatus;

/**
 * A point or a direction. For 2D, leave z at zero.
 */
typedef struct ArcwayVec3 {
  double x;
  double y;
  double z;
} ArcwayVec3;

/**
 * position(t) = from + (to - from) t + offset k(t), with t clamped to 0..1.
 */
typedef struct ArcwayLeg {
  /**
   * The position at t = 0.
   */
  struct ArcwayVec3 from;
  /**
   * The position at t = 1.
   */
  struct ArcwayVec3 to;
  /**
   * Used as given: point it up for a lob, scale it for a wider swing, keep it while the target
   * moves.
   */
  struct ArcwayVec3 offset;
} ArcwayLeg;

/**
 * What a curve is made of.
 */
typedef struct ArcwayCurveInfo {
  /**
   * `sizeof(ArcwayCurveInfo)`, set by the caller.
   */
  uint32_t size;
  /**
   * `ARCWAY_CURVE_KIND_*`.
   */
  uint32_t kind;
  /**
   * 1 if the last segment returns to the first knot.
   */
  uint32_t closed;
  /**
   * The number of segments, which is also the last value of t.
   */
  uint32_t segments;
  /**
   * The one number that some kinds take, or zero.
   */
  double parameter;
} ArcwayCurveInfo;

/**
 * How a path is baked. Zero is the default for every field but `size`.
 */
typedef struct ArcwayBakeOptions {
  /**
   * `sizeof(ArcwayBakeOptions)`.
   */
  uint32_t size;
  /**
   * n > 0: the classic table of n equal-t chords a segment. Default: adaptive.
   */
  uint32_t chords;
  /**
   * The largest position error. Default: each segment is fitted to a millionth of its length,
   * or as closely as doubles allow there.
   */
  double tolerance;
  /**
   * The world's up. Default: +Y.
   */
  struct ArcwayVec3 up;
  /**
   * `ARCWAY_FRAME_MODE_*`.
   */
  uint32_t frame_mode;
  /**
   * `ARCWAY_BLEND_*`.
   */
  uint32_t blend;
} ArcwayBakeOptions;

/**
 * What baking achieved, and what it costs.
 */
typedef struct ArcwayPathReport {
  /**
   * `sizeof(ArcwayPathReport)`, set by the caller.
   */
  uint32_t size;
  /**
   * The number of intervals in the table.
   */
  uint32_t cells;
  /**
   * No position is further from the true one: it covers fit, summed lengths and rounding.
   */
  double max_error;
  /**
   * All the memory that the path keeps alive.
   */
  uint64_t bytes;
  /**
   * A hash of the content, which is the same on every platform.
   */
  uint64_t version;
} ArcwayPathReport;

/**
 * One boundary between the cells of a path's table.
 */
typedef struct ArcwayEntry {
  /**
   * The curve's parameter there.
   */
  double t;
  /**
   * The distance from the start.
   */
  double distance;
} ArcwayEntry;

/**
 * What an audit found.
 */
typedef struct ArcwayAudit {
  /**
   * `sizeof(ArcwayAudit)`, set by the caller.
   */
  uint32_t size;
  /**
   * 1 if `error` is within the path's reported `max_error`, allowing for the audit's rounding.
   */
  uint32_t passed;
  /**
   * The largest gap found between a position and the curve's exact point at that distance.
   */
  double error;
  /**
   * The distance at which it was found.
   */
  double distance;
} ArcwayAudit;

/**
 * How one of a curve's channels was made.
 */
typedef struct ArcwayChannelInfo {
  /**
   * `sizeof(ArcwayChannelInfo)`, set by the caller.
   */
  uint32_t size;
  /**
   * `ARCWAY_ANCHOR_*`.
   */
  uint32_t anchor;
  /**
   * `ARCWAY_INTERPOLATION_*`.
   */
  uint32_t interpolation;
  /**
   * The number of values.
   */
  uint32_t count;
} ArcwayChannelInfo;

/**
 * Where a mover is and how it moves, in the units of its speed.
 */
typedef struct ArcwayKinematics {
  /**
   * The point on the path.
   */
  struct ArcwayVec3 position;
  /**
   * The tangent times the speed.
   */
  struct ArcwayVec3 velocity;
  /**
   * The tangent times the rate of change of speed, plus the curvature times the speed squared.
   */
  struct ArcwayVec3 acceleration;
} ArcwayKinematics;

/**
 * A place on a path and the way to face there. The two directions are unit and perpendicular.
 * Its right is forward x up, which in left-handed axes is to the left.
 */
typedef struct ArcwayFrame {
  /**
   * The point on the path.
   */
  struct ArcwayVec3 position;
  /**
   * The tangent.
   */
  struct ArcwayVec3 forward;
  /**
   * As the path's frame mode and rolls choose it.
   */
  struct ArcwayVec3 up;
} ArcwayFrame;

/**
 * A unit quaternion.
 */
typedef struct ArcwayQuat {
  double x;
  double y;
  double z;
  double w;
} ArcwayQuat;

/**
 * How a batch writes its transforms. Zero is the default for every field but `size`.
 */
typedef struct ArcwayPlacement {
  /**
   * `sizeof(ArcwayPlacement)`.
   */
  uint32_t size;
  /**
   * `ARCWAY_LAYOUT_*`. The 2D ones use the heading in the XY plane, and no up vector.
   */
  uint32_t layout;
  /**
   * The `ARCWAY_AXIS_*` that the model faces along. In 2D, the default and Z mean +X.
   */
  uint32_t forward_axis;
  /**
   * The `ARCWAY_AXIS_*` that is the model's up.
   */
  uint32_t up_axis;
  /**
   * Positions are relative to this, so that floats keep their precision far from zero.
   */
  struct ArcwayVec3 origin;
} ArcwayPlacement;

/**
 * A place on a path, as found from a point.
 */
typedef struct ArcwayClosest {
  /**
   * The point on the path.
   */
  struct ArcwayVec3 position;
  /**
   * Its distance along the path, in 0..length.
   */
  double distance;
  /**
   * The same place, on the window's lap; without a window, `distance`.
   */
  double travel;
  /**
   * From the query point to `position`, in a straight line.
   */
  double gap;
} ArcwayClosest;

/**
 * A part of a path, by travel. On a closed path it may be on any lap and cross the seam.
 */
typedef struct ArcwayStretch {
  /**
   * Where it begins.
   */
  double from;
  /**
   * Where it ends, which is not before `from`.
   */
  double to;
} ArcwayStretch;

/**
 * A box along the axes.
 */
typedef struct ArcwayBounds {
  /**
   * Its lowest corner.
   */
  struct ArcwayVec3 low;
  /**
   * Its highest corner.
   */
  struct ArcwayVec3 high;
} ArcwayBounds;

/**
 * Takes the point (x, y, z) to `x_axis` x + `y_axis` y + `z_axis` z + `origin`.
 */
typedef struct ArcwayAffine {
  /**
   * The image of +X.
   */
  struct ArcwayVec3 x_axis;
  /**
   * The image of +Y.
   */
  struct ArcwayVec3 y_axis;
  /**
   * The image of +Z.
   */
  struct ArcwayVec3 z_axis;
  /**
   * The translation.
   */
  struct ArcwayVec3 origin;
} ArcwayAffine;

/**
 * Where a lane runs, in the points' unit.
 */
typedef struct ArcwayOffset {
  /**
   * `sizeof(ArcwayOffset)`.
   */
  uint32_t size;
  /**
   * 1 to follow the normal in the XY plane, (-tangent.y, tangent.x), in place of the frame.
   */
  uint32_t planar;
  /**
   * Along forward x up, or along the 2D normal if `planar`.
   */
  double sideways;
  /**
   * Along the frame's up, or along +Z on a flat path if `planar`.
   */
  double up;
  /**
   * What the weave's k = 1 adds to `sideways`.
   */
  double weave_sideways;
  /**
   * What the weave's k = 1 adds to `up`.
   */
  double weave_up;
} ArcwayOffset;

/**
 * A place on the path that another was made from.
 */
typedef struct ArcwayParentPlace {
  /**
   * The distance along it.
   */
  double distance;
  /**
   * Which of a route's parts. It is 0 for any other derived path.
   */
  uint32_t parent;
  /**
   * Zero.
   */
  uint32_t reserved;
} ArcwayParentPlace;

/**
 * Where a travel puts a follower. A clamped one is at an end when `travel` is 0 or the length.
 * A mover faces tangent x heading x the sign of its speed.
 */
typedef struct ArcwayProgress {
  /**
   * 0..length. A loop is at 0 after a whole number of laps.
   */
  double distance;
  /**
   * What the follower keeps: as given, but held to 0..length when clamping.
   */
  double travel;
  /**
   * Given minus kept: how far into the next path, or back into the last.
   */
  double overshoot;
  /**
   * -1 on a ping-pong's odd laps, otherwise 1.
   */
  double heading;
  /**
   * The last k with k * length <= travel, in doubles. It is 0 when clamping.
   */
  int64_t lap;
} ArcwayProgress;

/**
 * One pass of one marker.
 */
typedef struct ArcwayCrossing {
  /**
   * The travel at which the marker stands on this pass.
   */
  double travel;
  /**
   * Its index among the markers.
   */
  uint32_t marker;
  /**
   * The sign of `to - from` times the heading just below `travel`, so undoing a step gives the
   * same crossings in reverse order with opposite signs.
   */
  int32_t direction;
} ArcwayCrossing;

/**
 * A projectile in flight. It is plain data that the caller owns, so a rollback is a copy.
 */
typedef struct ArcwayHoming {
  /**
   * Where it is. Move it at will: the flight goes on from there.
   */
  struct ArcwayVec3 position;
  /**
   * The unit tangent of its flight there.
   */
  struct ArcwayVec3 direction;
  /**
   * The direction and scale of its swing, as in an `ArcwayLeg`. It turns with the line to the
   * target.
   */
  struct ArcwayVec3 offset;
  /**
   * How much of the trajectory is behind it, in 0..1.
   */
  double t;
  /**
   * 1 if its latest step ended exactly on the target, otherwise 0.
   */
  uint32_t arrived;
  /**
   * Zero.
   */
  uint32_t reserved;
  /**
   * The unit axis about which its swing turns, or zero if it does not turn. Do not change it.
   */
  struct ArcwayVec3 up;
  /**
   * The level unit vector along the line to the target, either way. Do not change it.
   */
  struct ArcwayVec3 heading;
  /**
   * From it to the target after its latest step. Do not change it.
   */
  struct ArcwayVec3 to_target;
  /**
   * Zero.
   */
  double reserved_1;
  /**
   * Zero.
   */
  double reserved_2;
} ArcwayHoming;

/**
 * What the fastest run must stay within, in the path's unit of distance and any one unit of time.
 * Each limit applies on its own: braking takes no grip from cornering.
 */
typedef struct ArcwaySpeedLimits {
  /**
   * `sizeof(ArcwaySpeedLimits)`.
   */
  uint32_t size;
  /**
   * `ARCWAY_RUN_ENDS_*`.
   */
  uint32_t ends;
  /**
   * The highest speed anywhere. Required.
   */
  double top_speed;
  /**
   * The highest rate of gaining speed. Required.
   */
  double acceleration;
  /**
   * The highest rate of losing speed, as a number above zero. Default: `acceleration`.
   */
  double braking;
  /**
   * The highest speed squared times curvature. Default: no limit.
   */
  double sideways_acceleration;
  /**
   * The run stops where the tangent jumps by more than this, in radians. With pi it never does.
   * Default: 0.01.
   */
  double corner_angle;
  /**
   * The speed at distance 0, which may be above the limits. Zero for a flying lap.
   */
  double start_speed;
  /**
   * The speed at the path's length. Zero unless `ends` is `ARCWAY_RUN_ENDS_SPEEDS`.
   */
  double end_speed;
  /**
   * 1 if `speed_channel` is used.
   */
  uint32_t use_speed_channel;
  /**
   * One of the path's channels, which gives the highest speed at each distance.
   */
  uint32_t speed_channel;
} ArcwaySpeedLimits;

/**
 * A mover at one time.
 */
typedef struct ArcwayProfileState {
  /**
   * From the path's start. It keeps growing over flying laps, so it is also a follower's travel.
   */
  double distance;
  /**
   * Never negative.
   */
  double speed;
  /**
   * Along the path: negative when braking.
   */
  double acceleration;
} ArcwayProfileState;

/**
 * Followers on one path, in the caller's own arrays. None depends on another, so any part of the
 * arrays is a crowd too, and parts may be advanced on different threads.
 */
typedef struct ArcwayCrowd {
  /**
   * Each follower's travel, which is updated.
   */
  double *travels;
  /**
   * Each follower's travel in a unit of time. It may be negative.
   */
  const double *speeds;
  /**
   * Each follower's offset along the frame's forward x up, or in a 2D layout along the normal,
   * whichever way it faces. Null for none.
   */
  const double *lanes;
  /**
   * The number of followers.
   */
  size_t count;
  /**
   * `ARCWAY_WRAP_*`.
   */
  uint32_t wrap;
  /**
   * 0: each follower faces the way it is going. 1: along the tangent, as a reversing train does.
   */
  uint32_t face_tangent;
} ArcwayCrowd;

/**
 * One follower's pass of one marker.
 */
typedef struct ArcwayCrowdCrossing {
  /**
   * Which marker, where and which way.
   */
  struct ArcwayCrossing crossing;
  /**
   * The follower's index in the crowd.
   */
  uint32_t follower;
  /**
   * Zero.
   */
  uint32_t reserved;
} ArcwayCrowdCrossing;

/**
 * A host's own source of memory. Either function may be called on any thread, and in the default
 * floating-point mode.
 */
typedef struct ArcwayAllocator {
  /**
   * `sizeof(ArcwayAllocator)`.
   */
  uint32_t size;
  /**
   * Zero.
   */
  uint32_t reserved;
  /**
   * Null when there is no memory. `alignment` is a power of two, and at most 64.
   */
  void *(*allocate)(void *user, size_t bytes, size_t alignment);
  /**
   * `bytes` is the size that was asked for.
   */
  void (*release)(void *user, void *block, size_t bytes);
  /**
   * Passed to both.
   */
  void *user;
} ArcwayAllocator;

/**
 * The call succeeded.
 */
#define ARCWAY_STATUS_OK 0

/**
 * A required pointer was null.
 */
#define ARCWAY_STATUS_NULL_POINTER 1

/**
 * A count, size, stride, enum value or number was outside its range.
 */
#define ARCWAY_STATUS_INVALID_ARGUMENT 2

/**
 * A number was NaN or infinite.
 */
#define ARCWAY_STATUS_NOT_FINITE 3

/**
 * The input is past one of the stated limits.
 */
#define ARCWAY_STATUS_LIMIT_EXCEEDED 4

/**
 * The tolerance that was asked for cannot be met.
 */
#define ARCWAY_STATUS_TOLERANCE_UNMET 5

/**
 * The caller's buffer cannot hold the result.
 */
#define ARCWAY_STATUS_BUFFER_TOO_SMALL 6

/**
 * Saved bytes are damaged, or are not what was asked for.
 */
#define ARCWAY_STATUS_INVALID_DATA 7

/**
 * Saved bytes come from a newer version of the format.
 */
#define ARCWAY_STATUS_NEWER_VERSION 8

/**
 * A slot no longer holds the version that was edited.
 */
#define ARCWAY_STATUS_CONFLICT 9

/**
 * No motion satisfies the limits that were given.
 */
#define ARCWAY_STATUS_INFEASIBLE 10

/**
 * The allocator had no memory to give.
 */
#define ARCWAY_STATUS_OUT_OF_MEMORY 11

/**
 * A fault in arcway itself. Please report it.
 */
#define ARCWAY_STATUS_INTERNAL 12

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * This thread's last failure, in words. Never null; valid until the thread's next failing call.
 */
const char *arcway_last_error(void);

/**
 * The leg that swings sideways: offset = normalize(up x (to - from)). With up = +Z that is the
 * plane's normal. A leg along `up`, or of no length, gets a fixed perpendicular.
 */
ArcwayStatus arcway_leg_sideways(const struct ArcwayVec3 *from,
                                 const struct ArcwayVec3 *to,
                                 const struct ArcwayVec3 *up,
                                 struct ArcwayLeg *out);

/**
 * The straight line: k = 0.
 */
ArcwayStatus arcway_trajectory_linear(struct ArcwayTrajectory **out);

/**
 * k = amplitude sin(2 pi waves t), times sin(pi t) if `enveloped`, plus arch sin(pi t). Where
 * that does not end at zero, t k(1) is subtracted. Fails beyond 10,000 waves.
 */
ArcwayStatus arcway_trajectory_sine(double waves,
                                    double amplitude,
                                    uint32_t enveloped,
                                    double arch,
                                    struct ArcwayTrajectory **out);

/**
 * The polynomial with up to 64 `coefficients` a2..an; a0 = 0 and a1 = -(a2 + ... + an).
 */
ArcwayStatus arcway_trajectory_polynomial(const double *coefficients,
                                          size_t count,
                                          struct ArcwayTrajectory **out);

/**
 * Catmull-Rom through `offsets[i]` at t = (i + 1) / (count + 1), and through 0 at each end, where
 * it mirrors its neighbour. The easiest kind to shape by eye.
 */
ArcwayStatus arcway_trajectory_spline(const double *offsets,
                                      size_t count,
                                      struct ArcwayTrajectory **out);

/**
 * A spline through `count` offsets drawn evenly from -amplitude..amplitude. A seed gives the same
 * offsets on every machine.
 */
ArcwayStatus arcway_trajectory_random_spline(uint64_t seed,
                                             size_t count,
                                             double amplitude,
                                             struct ArcwayTrajectory **out);

/**
 * A trajectory from an `ARCWAY_TRAJECTORY_KIND_*` and its parameters, as they are read back.
 */
ArcwayStatus arcway_trajectory_new(uint32_t kind,
                                   const double *parameters,
                                   size_t count,
                                   struct ArcwayTrajectory **out);

/**
 * Its `ARCWAY_TRAJECTORY_KIND_*`.
 */
ArcwayStatus arcway_trajectory_kind(const struct ArcwayTrajectory *trajectory, uint32_t *kind);

/**
 * The numbers that define it. `*total` is how many there are; the first `capacity` are written.
 */
ArcwayStatus arcway_trajectory_parameters(const struct ArcwayTrajectory *trajectory,
                                          double *out,
                                          size_t capacity,
                                          size_t *total);

/**
 * The place on `leg` at t: exactly `from` at 0 and `to` at 1. The leg may change between calls.
 */
ArcwayStatus arcway_trajectory_position(const struct ArcwayTrajectory *trajectory,
                                        const struct ArcwayLeg *leg,
                                        double t,
                                        struct ArcwayVec3 *out);

/**
 * The derivative of position by t. Divide it by the flight's duration for a velocity in time.
 */
ArcwayStatus arcway_trajectory_velocity(const struct ArcwayTrajectory *trajectory,
                                        const struct ArcwayLeg *leg,
                                        double t,
                                        struct ArcwayVec3 *out);

/**
 * The position on each leg at its own time, relative to `origin` (null: zero), written `stride`
 * bytes apart in an `ARCWAY_FORMAT_*`. A bad leg or time spoils no other item: all are written,
 * and the failure names the first.
 */
ArcwayStatus arcway_trajectory_positions(const struct ArcwayTrajectory *trajectory,
                                         const struct ArcwayLeg *legs,
                                         const double *times,
                                         size_t count,
                                         const struct ArcwayVec3 *origin,
                                         uint32_t format,
                                         void *out,
                                         size_t stride);

/**
 * The velocity on each leg at its own time, written as by `arcway_trajectory_positions`.
 */
ArcwayStatus arcway_trajectory_velocities(const struct ArcwayTrajectory *trajectory,
                                          const struct ArcwayLeg *legs,
                                          const double *times,
                                          size_t count,
                                          uint32_t format,
                                          void *out,
                                          size_t stride);

/**
 * Adds an owner, who must release it too.
 */
void arcway_trajectory_retain(struct ArcwayTrajectory *trajectory);

/**
 * Gives up one owner's hold. The last one frees it.
 */
void arcway_trajectory_release(struct ArcwayTrajectory *trajectory);

/**
 * n cubic segments: 3n + 1 points, or 3n if closed.
 */
ArcwayStatus arcway_curve_bezier(const struct ArcwayVec3 *points,
                                 size_t count,
                                 uint32_t closed,
                                 struct ArcwayCurve **out);

/**
 * Passes through every one of at least two points. `alpha`: 0 uniform, 0.5 centripetal,
 * 1 chordal. An open end mirrors its neighbour. A repeated point adds an empty segment and does
 * not change the shape.
 */
ArcwayStatus arcway_curve_catmull_rom(const struct ArcwayVec3 *points,
                                      size_t count,
                                      uint32_t closed,
                                      double alpha,
                                      struct ArcwayCurve **out);

/**
 * Passes through every one of at least two points, with the given derivatives by t on arriving
 * and on leaving. Pass one array for both to keep the curve smooth.
 */
ArcwayStatus arcway_curve_hermite(const struct ArcwayVec3 *points,
                                  const struct ArcwayVec3 *arrive,
                                  const struct ArcwayVec3 *leave,
                                  size_t count,
                                  uint32_t closed,
                                  struct ArcwayCurve **out);

/**
 * Straight lines through at least two points.
 */
ArcwayStatus arcway_curve_polyline(const struct ArcwayVec3 *points,
                                   size_t count,
                                   uint32_t closed,
                                   struct ArcwayCurve **out);

/**
 * Passes through every one of at least two points with continuous curvature, which is zero at
 * open ends. `alpha` and repeated points are as for Catmull-Rom; 0.5 suits uneven spacing.
 */
ArcwayStatus arcway_curve_spline(const struct ArcwayVec3 *points,
                                 size_t count,
                                 uint32_t closed,
                                 double alpha,
                                 struct ArcwayCurve **out);

/**
 * A uniform cubic B-spline, which passes near its points: `count` segments if closed, or else
 * `count` - 3. Give an end point three times to reach it.
 */
ArcwayStatus arcway_curve_b_spline(const struct ArcwayVec3 *points,
                                   size_t count,
                                   uint32_t closed,
                                   struct ArcwayCurve **out);

/**
 * A polyline whose corners are arcs of `radius`, or less where the lines are too short. Segment
 * 2i is the line after point i, and segment 2i + 1 is the corner at its end.
 */
ArcwayStatus arcway_curve_rounded_polyline(const struct ArcwayVec3 *points,
                                           size_t count,
                                           uint32_t closed,
                                           double radius,
                                           struct ArcwayCurve **out);

/**
 * The way that `start` goes in a right-handed turn of `angle` radians about the line through
 * `centre` along `axis`. It has equal segments of at most a quarter turn.
 */
ArcwayStatus arcway_curve_arc(const struct ArcwayVec3 *centre,
                              const struct ArcwayVec3 *start,
                              const struct ArcwayVec3 *axis,
                              double angle,
                              struct ArcwayCurve **out);

/**
 * A closed arc of one whole turn, in four segments.
 */
ArcwayStatus arcway_curve_circle(const struct ArcwayVec3 *centre,
                                 const struct ArcwayVec3 *start,
                                 const struct ArcwayVec3 *axis,
                                 struct ArcwayCurve **out);

/**
 * The arc from `start` through `via` to `end`. Fails if they are in line.
 */
ArcwayStatus arcway_curve_arc_through(const struct ArcwayVec3 *start,
                                      const struct ArcwayVec3 *via,
                                      const struct ArcwayVec3 *end,
                                      struct ArcwayCurve **out);

/**
 * A trajectory on a leg: one segment, with the trajectory's own t.
 */
ArcwayStatus arcway_curve_trajectory(const struct ArcwayTrajectory *trajectory,
                                     const struct ArcwayLeg *leg,
                                     struct ArcwayCurve **out);

/**
 * A curve from an `ARCWAY_CURVE_KIND_*`, its points and its parameter, as they are read back.
 */
ArcwayStatus arcway_curve_new(uint32_t kind,
                              const struct ArcwayVec3 *points,
                              size_t count,
                              uint32_t closed,
                              double parameter,
                              struct ArcwayCurve **out);

/**
 * Its kind, number of segments and parameter, and whether it is closed.
 */
ArcwayStatus arcway_curve_info(const struct ArcwayCurve *curve, struct ArcwayCurveInfo *out);

/**
 * Its control points. `*total` is how many there are; the first `capacity` are written.
 */
ArcwayStatus arcway_curve_points(const struct ArcwayCurve *curve,
                                 struct ArcwayVec3 *out,
                                 size_t capacity,
                                 size_t *total);

/**
 * The trajectory that the curve was made from. Fails for any other kind of curve.
 */
ArcwayStatus arcway_curve_source_trajectory(const struct ArcwayCurve *curve,
                                            struct ArcwayTrajectory **out);

/**
 * The point at t. Outside its range an open curve clamps and a closed one wraps.
 */
ArcwayStatus arcway_curve_position(const struct ArcwayCurve *curve,
                                   double t,
                                   struct ArcwayVec3 *out);

/**
 * The first derivative by t. At a knot it is that of the segment that starts there.
 */
ArcwayStatus arcway_curve_derivative(const struct ArcwayCurve *curve,
                                     double t,
                                     struct ArcwayVec3 *out);

/**
 * The second derivative by t.
 */
ArcwayStatus arcway_curve_second_derivative(const struct ArcwayCurve *curve,
                                            double t,
                                            struct ArcwayVec3 *out);

/**
 * Adds an owner, who must release it too.
 */
void arcway_curve_retain(struct ArcwayCurve *curve);

/**
 * Gives up one owner's hold. The last one frees it.
 */
void arcway_curve_release(struct ArcwayCurve *curve);

/**
 * Builds the table for `curve`. Fails if a tolerance was set and cannot be met; with the default,
 * every curve bakes.
 */
ArcwayStatus arcway_path_bake(const struct ArcwayCurve *curve,
                              const struct ArcwayBakeOptions *options,
                              struct ArcwayPath **out);

/**
 * Adds an owner, who must release it too.
 */
void arcway_path_retain(struct ArcwayPath *path);

/**
 * Gives up one owner's hold. The last one frees it.
 */
void arcway_path_release(struct ArcwayPath *path);

/**
 * The distance from start to end, or of one lap. Null gives 0.
 */
double arcway_path_length(const struct ArcwayPath *path);

/**
 * Its error bound, size and content version.
 */
ArcwayStatus arcway_path_report(const struct ArcwayPath *path, struct ArcwayPathReport *out);

/**
 * A copy of the curve that it was baked from.
 */
ArcwayStatus arcway_path_curve(const struct ArcwayPath *path, struct ArcwayCurve **out);

/**
 * The options that it was baked with.
 */
ArcwayStatus arcway_path_options(const struct ArcwayPath *path, struct ArcwayBakeOptions *out);

/**
 * The point at `distance`. In every query by distance, outside 0..length an open path clamps and
 * a closed one wraps; a distance that is not finite fails, and gives the start or an end.
 */
ArcwayStatus arcway_path_position(const struct ArcwayPath *path,
                                  double distance,
                                  struct ArcwayVec3 *out);

/**
 * The unit tangent at `distance`. At a corner it is the one leaving; with no length it is +X.
 */
ArcwayStatus arcway_path_tangent(const struct ArcwayPath *path,
                                 double distance,
                                 struct ArcwayVec3 *out);

/**
 * The curve's t at `distance`. It never decreases along the path.
 */
ArcwayStatus arcway_path_parameter(const struct ArcwayPath *path, double distance, double *t);

/**
 * The distance at the curve's t, which clamps or wraps as a distance does.
 */
ArcwayStatus arcway_path_distance(const struct ArcwayPath *path, double t, double *distance);

/**
 * Writes three floats for each distance, `stride` bytes apart, relative to `origin` (null: zero).
 * In every batch, a distance that is not finite spoils no other item: all are written, and the
 * failure names the first.
 */
ArcwayStatus arcway_path_positions(const struct ArcwayPath *path,
                                   const double *distances,
                                   size_t count,
                                   const struct ArcwayVec3 *origin,
                                   float *out,
                                   size_t stride);

/**
 * As `arcway_path_positions`, in any `ARCWAY_FORMAT_*`.
 */
ArcwayStatus arcway_path_positions_as(const struct ArcwayPath *path,
                                      const double *distances,
                                      size_t count,
                                      const struct ArcwayVec3 *origin,
                                      uint32_t format,
                                      void *out,
                                      size_t stride);

/**
 * Writes the unit tangent at each distance, `stride` bytes apart, in an `ARCWAY_FORMAT_*`.
 */
ArcwayStatus arcway_path_tangents(const struct ArcwayPath *path,
                                  const double *distances,
                                  size_t count,
                                  uint32_t format,
                                  void *out,
                                  size_t stride);

/**
 * Writes `count` points at equal distances, as `arcway_path_positions_as` does. An open path
 * gives both its ends; a closed one does not repeat its start.
 */
ArcwayStatus arcway_path_even_points(const struct ArcwayPath *path,
                                     size_t count,
                                     const struct ArcwayVec3 *origin,
                                     uint32_t format,
                                     void *out,
                                     size_t stride);

/**
 * The table's entries: one where each cell starts, and one at the end. `*total` is how many there
 * are; the first `capacity` are written.
 */
ArcwayStatus arcway_path_entries(const struct ArcwayPath *path,
                                 struct ArcwayEntry *out,
                                 size_t capacity,
                                 size_t *total);

/**
 * Writes the path's file: its curve, options, table and report. Always sets `*size`. With a null
 * buffer it does nothing else, and succeeds; with too small a one it fails, and writes no byte.
 */
ArcwayStatus arcway_path_save(const struct ArcwayPath *path,
                              uint8_t *buffer,
                              size_t capacity,
                              size_t *size);

/**
 * Validates a saved path, which then gives the same bits as the one that was saved. One from an
 * older baker is baked again. The bytes need no alignment and are not kept. Bad ones fail with
 * `ARCWAY_STATUS_INVALID_DATA` or `ARCWAY_STATUS_NEWER_VERSION`.
 */
ArcwayStatus arcway_path_load(const uint8_t *bytes, size_t size, struct ArcwayPath **out);

/**
 * As `arcway_path_load`, with the same checks, but it reads the bytes where they lie. They are
 * aligned to 64, and the caller keeps them unchanged until the path is released, by any slot that
 * holds it too. A file of an older format or baker is loaded instead.
 */
ArcwayStatus arcway_path_view(const uint8_t *bytes, size_t size, struct ArcwayPath **out);

/**
 * As `arcway_path_save`, for a curve and its annotations.
 */
ArcwayStatus arcway_curve_save(const struct ArcwayCurve *curve,
                               uint8_t *buffer,
                               size_t capacity,
                               size_t *size);

/**
 * As `arcway_path_load`, for a saved curve.
 */
ArcwayStatus arcway_curve_load(const uint8_t *bytes, size_t size, struct ArcwayCurve **out);

/**
 * As `arcway_path_save`, for a trajectory.
 */
ArcwayStatus arcway_trajectory_save(const struct ArcwayTrajectory *trajectory,
                                    uint8_t *buffer,
                                    size_t capacity,
                                    size_t *size);

/**
 * As `arcway_path_load`, for a saved trajectory.
 */
ArcwayStatus arcway_trajectory_load(const uint8_t *bytes,
                                    size_t size,
                                    struct ArcwayTrajectory **out);

/**
 * Measures the path's error against its own curve, trusting nothing in its table. It is slow, and
 * meant for asset pipelines. A path that does not pass is not a failure of the call.
 */
ArcwayStatus arcway_path_audit(const struct ArcwayPath *path, struct ArcwayAudit *out);

/**
 * A slot that holds `path`. The caller keeps its own hold on the path.
 */
ArcwayStatus arcway_slot_new(const struct ArcwayPath *path, struct ArcwaySlot **out);

/**
 * Makes `path` the current one. The caller keeps its own hold on it.
 */
ArcwayStatus arcway_slot_publish(struct ArcwaySlot *slot, const struct ArcwayPath *path);

/**
 * As `arcway_slot_publish`, unless the slot's version is no longer `edited`. Then it fails with
 * `ARCWAY_STATUS_CONFLICT`, and the newer path stays.
 */
ArcwayStatus arcway_slot_publish_if(struct ArcwaySlot *slot,
                                    const struct ArcwayPath *path,
                                    uint64_t edited);

/**
 * The current path, whole. The caller releases it.
 */
ArcwayStatus arcway_slot_acquire(const struct ArcwaySlot *slot, struct ArcwayPath **out);

/**
 * The current path's version, for the cost of one read. While it equals `arcway_path_version` of
 * the path that you hold, nothing has changed. Null gives 0.
 */
uint64_t arcway_slot_version(const struct ArcwaySlot *slot);

/**
 * The hash of a path's curve and options, as in its report. Null gives 0.
 */
uint64_t arcway_path_version(const struct ArcwayPath *path);

/**
 * Adds an owner, who must release it too.
 */
void arcway_slot_retain(struct ArcwaySlot *slot);

/**
 * Gives up one owner's hold. Paths that were acquired from it stay valid.
 */
void arcway_slot_release(struct ArcwaySlot *slot);

/**
 * A new curve of the same kind, with other points and the same annotations. Values of t, such as
 * markers, are not renumbered. Fails if the annotations no longer fit; any failure leaves `*out`
 * as it was.
 */
ArcwayStatus arcway_curve_with_points(const struct ArcwayCurve *curve,
                                      const struct ArcwayVec3 *points,
                                      size_t count,
                                      struct ArcwayCurve **out);

/**
 * A new path from `curve` and the options of `path`, copying the cells of every segment that the
 * two share. It is bit for bit a fresh bake. The caller still owns `path`, and a failure leaves
 * `*out` as it was.
 */
ArcwayStatus arcway_path_rebake(const struct ArcwayPath *path,
                                const struct ArcwayCurve *curve,
                                struct ArcwayPath **out);

/**
 * The distance on `edited`, from 0 to its length, that stands for `distance` on `path`. `keep` is
 * an `ARCWAY_KEEP_*`.
 */
ArcwayStatus arcway_path_map_distance(const struct ArcwayPath *path,
                                      const struct ArcwayPath *edited,
                                      double distance,
                                      uint32_t keep,
                                      double *out);

/**
 * A new curve with an up vector at each knot, for automatic or authored frames. A count of 0
 * removes them.
 */
ArcwayStatus arcway_curve_with_ups(const struct ArcwayCurve *curve,
                                   const struct ArcwayVec3 *ups,
                                   size_t count,
                                   struct ArcwayCurve **out);

/**
 * A new curve with a roll at each knot: a right-handed turn about the tangent, in radians. A
 * count of 0 removes them.
 */
ArcwayStatus arcway_curve_with_rolls(const struct ArcwayCurve *curve,
                                     const double *rolls,
                                     size_t count,
                                     struct ArcwayCurve **out);

/**
 * A new curve with these markers in place of its own: values of t that never descend. They stay
 * put when another part of the curve is edited. `arcway_path_parameter` gives t at a distance.
 */
ArcwayStatus arcway_curve_with_markers(const struct ArcwayCurve *curve,
                                       const double *markers,
                                       size_t count,
                                       struct ArcwayCurve **out);

/**
 * A new curve with one more channel of `count` values. Channels are numbered from 0 in the order
 * added. `keys` never descend, and a repeated one makes a jump; `ARCWAY_ANCHOR_KNOTS` ignores them.
 */
ArcwayStatus arcway_curve_with_channel(const struct ArcwayCurve *curve,
                                       uint32_t anchor,
                                       uint32_t interpolation,
                                       const double *keys,
                                       const double *values,
                                       size_t count,
                                       struct ArcwayCurve **out);

/**
 * Its up vectors. `*total` is how many there are; the first `capacity` are written.
 */
ArcwayStatus arcway_curve_ups(const struct ArcwayCurve *curve,
                              struct ArcwayVec3 *out,
                              size_t capacity,
                              size_t *total);

/**
 * Its rolls. `*total` is how many there are; the first `capacity` are written.
 */
ArcwayStatus arcway_curve_rolls(const struct ArcwayCurve *curve,
                                double *out,
                                size_t capacity,
                                size_t *total);

/**
 * Its markers, as values of t. `*total` is how many there are; the first `capacity` are written.
 */
ArcwayStatus arcway_curve_markers(const struct ArcwayCurve *curve,
                                  double *out,
                                  size_t capacity,
                                  size_t *total);

/**
 * How many channels it has.
 */
ArcwayStatus arcway_curve_channel_count(const struct ArcwayCurve *curve, uint32_t *out);

/**
 * A channel's anchor, interpolation and number of values.
 */
ArcwayStatus arcway_curve_channel_info(const struct ArcwayCurve *curve,
                                       uint32_t channel,
                                       struct ArcwayChannelInfo *out);

/**
 * A channel's keys. `*total` is how many there are; the first `capacity` are written.
 */
ArcwayStatus arcway_curve_channel_keys(const struct ArcwayCurve *curve,
                                       uint32_t channel,
                                       double *out,
                                       size_t capacity,
                                       size_t *total);

/**
 * A channel's values. `*total` is how many there are; the first `capacity` are written.
 */
ArcwayStatus arcway_curve_channel_values(const struct ArcwayCurve *curve,
                                         uint32_t channel,
                                         double *out,
                                         size_t capacity,
                                         size_t *total);

/**
 * The distances of its curve's markers, which never descend. `*total` is how many there are; the
 * first `capacity` are written.
 */
ArcwayStatus arcway_path_markers(const struct ArcwayPath *path,
                                 double *out,
                                 size_t capacity,
                                 size_t *total);

/**
 * A channel's value at `distance`. An open path holds the first and last values beyond their
 * keys. A closed one runs from its last key across the seam to its first.
 */
ArcwayStatus arcway_path_channel(const struct ArcwayPath *path,
                                 uint32_t channel,
                                 double distance,
                                 double *out);

/**
 * Writes a channel's value at each distance, as doubles `stride` bytes apart.
 */
ArcwayStatus arcway_path_channel_values(const struct ArcwayPath *path,
                                        uint32_t channel,
                                        const double *distances,
                                        size_t count,
                                        double *out,
                                        size_t stride);

/**
 * The second derivative of position by distance: it points into the bend, with length 1 / radius.
 * At a corner it is the one leaving; at a cusp it is large but finite.
 */
ArcwayStatus arcway_path_curvature(const struct ArcwayPath *path,
                                   double distance,
                                   struct ArcwayVec3 *out);

/**
 * Writes the curvature at each distance, `stride` bytes apart, in an `ARCWAY_FORMAT_*`.
 */
ArcwayStatus arcway_path_curvatures(const struct ArcwayPath *path,
                                    const double *distances,
                                    size_t count,
                                    uint32_t format,
                                    void *out,
                                    size_t stride);

/**
 * The motion of something at `distance` whose `speed` along the path changes at the rate
 * `speed_change`. Either may be negative.
 */
ArcwayStatus arcway_path_kinematics(const struct ArcwayPath *path,
                                    double distance,
                                    double speed,
                                    double speed_change,
                                    struct ArcwayKinematics *out);

/**
 * `arcway_path_kinematics` for each distance and speed. `speed_changes` may be null, for zeros.
 * If a speed or its change is bad, nothing is written.
 */
ArcwayStatus arcway_path_kinematics_batch(const struct ArcwayPath *path,
                                          const double *distances,
                                          const double *speeds,
                                          const double *speed_changes,
                                          size_t count,
                                          struct ArcwayKinematics *out);

/**
 * The frame at `distance`. It is continuous wherever the tangent is, over a seam too.
 */
ArcwayStatus arcway_path_frame(const struct ArcwayPath *path,
                               double distance,
                               struct ArcwayFrame *out);

/**
 * Writes the frame at each distance, `stride` bytes apart.
 */
ArcwayStatus arcway_path_frames(const struct ArcwayPath *path,
                                const double *distances,
                                size_t count,
                                struct ArcwayFrame *out,
                                size_t stride);

/**
 * The rotation that turns a model's two `ARCWAY_AXIS_*` to a frame's forward and up. Fails unless
 * those are unit vectors at right angles, as a path's are.
 */
ArcwayStatus arcway_frame_rotation(const struct ArcwayFrame *frame,
                                   uint32_t forward_axis,
                                   uint32_t up_axis,
                                   struct ArcwayQuat *out);

/**
 * Writes the frame at each distance as floats, `stride` bytes apart: matrices, quaternions or 2D
 * transforms, as `placement` says (null: the defaults).
 */
ArcwayStatus arcway_path_transforms(const struct ArcwayPath *path,
                                    const double *distances,
                                    size_t count,
                                    const struct ArcwayPlacement *placement,
                                    float *out,
                                    size_t stride);

/**
 * The angle of the tangent in the XY plane, from +X towards +Y, in radians from -pi to pi.
 */
ArcwayStatus arcway_path_heading(const struct ArcwayPath *path, double distance, double *angle);

/**
 * Writes the heading at each distance, `stride` bytes apart.
 */
ArcwayStatus arcway_path_headings(const struct ArcwayPath *path,
                                  const double *distances,
                                  size_t count,
                                  double *out,
                                  size_t stride);

/**
 * The unit normal in the XY plane: the tangent turned a quarter from +X towards +Y. Its z is 0.
 */
ArcwayStatus arcway_path_normal(const struct ArcwayPath *path,
                                double distance,
                                struct ArcwayVec3 *out);

/**
 * Writes the normal at each distance, `stride` bytes apart, in an `ARCWAY_FORMAT_*`.
 */
ArcwayStatus arcway_path_normals(const struct ArcwayPath *path,
                                 const double *distances,
                                 size_t count,
                                 uint32_t format,
                                 void *out,
                                 size_t stride);

/**
 * The place on the whole path that is closest to `point`.
 */
ArcwayStatus arcway_path_closest(const struct ArcwayPath *path,
                                 const struct ArcwayVec3 *point,
                                 struct ArcwayClosest *out);

/**
 * The closest place in the window `from <= to`, which keeps a mover on its own branch at a
 * crossing. An open path clamps the window. On a closed one it may be on any lap and cross the
 * seam; if it is longer than a lap, `travel` is the one nearest its middle.
 */
ArcwayStatus arcway_path_closest_within(const struct ArcwayPath *path,
                                        const struct ArcwayVec3 *point,
                                        double from,
                                        double to,
                                        struct ArcwayClosest *out);

/**
 * Writes `arcway_path_closest` of each point, `stride` bytes apart. A bad point gets zeros and
 * spoils no other item; the failure names the first.
 */
ArcwayStatus arcway_path_closest_batch(const struct ArcwayPath *path,
                                       const struct ArcwayVec3 *points,
                                       size_t count,
                                       struct ArcwayClosest *out,
                                       size_t stride);

/**
 * As `arcway_path_closest_batch`, with a window for each point.
 */
ArcwayStatus arcway_path_closest_within_batch(const struct ArcwayPath *path,
                                              const struct ArcwayVec3 *points,
                                              const struct ArcwayStretch *windows,
                                              size_t count,
                                              struct ArcwayClosest *out,
                                              size_t stride);

/**
 * The first place after `travel` that is at least `reach` from `point` in a straight line. A null
 * point means the path's own at `travel`, and a negative reach looks behind. If the path never
 * gets that far away, it gives the end, or the place one lap on, with a gap below the reach.
 */
ArcwayStatus arcway_path_ahead(const struct ArcwayPath *path,
                               const struct ArcwayVec3 *point,
                               double travel,
                               double reach,
                               struct ArcwayClosest *out);

/**
 * The stretches within `radius` of `point`, in order. One across a closed path's seam is given
 * whole and last, with `to` past the length. `*total` is how many there are; the first `capacity`
 * are written.
 */
ArcwayStatus arcway_path_stretches_within(const struct ArcwayPath *path,
                                          const struct ArcwayVec3 *point,
                                          double radius,
                                          struct ArcwayStretch *out,
                                          size_t capacity,
                                          size_t *total);

/**
 * The smallest box that holds the path.
 */
ArcwayStatus arcway_path_bounds(const struct ArcwayPath *path, struct ArcwayBounds *out);

/**
 * Points on the path whose polyline stays within `tolerance` of it, written as
 * `arcway_path_positions_as` does. Both ends are given, so a closed path repeats its start.
 * `*total` is how many there are; the first `capacity` are written. Fails if the tolerance calls
 * for more than 2^24 points.
 */
ArcwayStatus arcway_path_polyline(const struct ArcwayPath *path,
                                  double tolerance,
                                  const struct ArcwayVec3 *origin,
                                  uint32_t format,
                                  void *out,
                                  size_t stride,
                                  size_t capacity,
                                  size_t *total);

/**
 * The exact image of a curve, with the same t. It keeps its kind where that kind can hold the
 * image. Up vectors turn with it, rolls are mirrored with it, and channels keep their keys.
 */
ArcwayStatus arcway_curve_transformed(const struct ArcwayCurve *curve,
                                      const struct ArcwayAffine *transform,
                                      struct ArcwayCurve **out);

/**
 * The path of the transformed curve, with the same options. Both share t, which maps distances
 * between them. Channels that are keyed by distance keep their places on the curve.
 */
ArcwayStatus arcway_path_transformed(const struct ArcwayPath *path,
                                     const struct ArcwayAffine *transform,
                                     struct ArcwayPath **out);

/**
 * The open path from distance `from` to `to`. On an open path both are clamped, and `to` may not
 * come first. On a closed one it runs forwards, across the seam if need be, for at most one lap.
 */
ArcwayStatus arcway_path_slice(const struct ArcwayPath *path,
                               double from,
                               double to,
                               struct ArcwayPath **out);

/**
 * The same way, from end to start. A closed path keeps its seam.
 */
ArcwayStatus arcway_path_reversed(const struct ArcwayPath *path, struct ArcwayPath **out);

/**
 * A route along each of `parts` in turn, with the options of the first. A gap that rounding
 * explains is welded. A straight bridge crosses any other, and so closes the route if it is
 * `closed`.
 */
ArcwayStatus arcway_path_join(const struct ArcwayPath *const *parts,
                              size_t count,
                              uint32_t closed,
                              struct ArcwayPath **out);

/**
 * As `arcway_path_join`, and each gap up to `distance` wide is welded too: the two ends are eased
 * together and keep their directions.
 */
ArcwayStatus arcway_path_join_within(const struct ArcwayPath *const *parts,
                                     size_t count,
                                     uint32_t closed,
                                     double distance,
                                     struct ArcwayPath **out);

/**
 * The lane at `offset` from a path. It goes round the outside of a corner in an arc. Inside a
 * corner, or a bend tighter than the offset, it is trimmed where it crosses itself; if nothing is
 * left, the call fails with `ARCWAY_STATUS_INVALID_ARGUMENT`. `weave` may
 * be null; its k(t) is stretched over the path, with t as the share of that path's length.
 */
ArcwayStatus arcway_path_offset(const struct ArcwayPath *path,
                                const struct ArcwayOffset *offset,
                                const struct ArcwayTrajectory *weave,
                                struct ArcwayPath **out);

/**
 * The place on its parent that `distance` along a lane, slice, reverse or route stands for.
 * Fails on any other path.
 */
ArcwayStatus arcway_path_to_parent(const struct ArcwayPath *path,
                                   double distance,
                                   struct ArcwayParentPlace *out);

/**
 * The distance along a lane, slice, reverse or route for `distance` along a `parent`, which is 0
 * unless the path is a route. A place that the path leaves out gives its nearer end.
 */
ArcwayStatus arcway_path_from_parent(const struct ArcwayPath *path,
                                     uint32_t parent,
                                     double distance,
                                     double *out);

/**
 * Where `travel` puts a follower under an `ARCWAY_WRAP_*`. A follower is that one number, which
 * grows without wrapping. NaN fails, and so does travel beyond 2^52 lengths unless clamping. On a
 * path of no length every mode clamps.
 */
ArcwayStatus arcway_path_wrap(const struct ArcwayPath *path,
                              uint32_t wrap,
                              double travel,
                              struct ArcwayProgress *out);

/**
 * Moves a follower at `travel` to the place closest to `target`, at most `reach` along the path
 * either way; INFINITY searches it all. `out->travel` is the follower's new travel. A loop goes the
 * short way over its seam, so laps are counted, and a ping-pong turns only at an end.
 */
ArcwayStatus arcway_path_track(const struct ArcwayPath *path,
                               uint32_t wrap,
                               double travel,
                               const struct ArcwayVec3 *target,
                               double reach,
                               struct ArcwayClosest *out);

/**
 * Carries a follower at `travel` on `path` over to `new_path`, on the same lap and with the same
 * heading. `keep` is an `ARCWAY_KEEP_*`. `out->travel` is the follower's new travel.
 */
ArcwayStatus arcway_path_map_travel(const struct ArcwayPath *path,
                                    const struct ArcwayPath *new_path,
                                    uint32_t wrap,
                                    double travel,
                                    uint32_t keep,
                                    struct ArcwayProgress *out);

/**
 * The markers crossed between travel `from` and travel `to`, in the order met. `*total` is how
 * many there were, up to SIZE_MAX; the first `capacity` are written. Laps are counted, not walked.
 * - Markers are distances that never descend. One outside 0..length stands at the nearer end.
 *   Equal ones each fire, and on a loop one at the length fires just before one at 0.
 * - A marker x into lap k stands at travel m = min(k * length + x, (k + 1) * length), or exactly
 *   the latter if x is the length: one m, not two, at a turning point.
 * - It is crossed when `travel >= m` changes. A follower exactly on a marker is past it.
 * - When clamping, the rule for a marker at 0 is `travel > 0`: it fires on setting off and on
 *   coming home, and a follower held at either end fires nothing.
 * - On a path of no length nothing is ever crossed.
 */
ArcwayStatus arcway_path_crossings(const struct ArcwayPath *path,
                                   uint32_t wrap,
                                   double from,
                                   double to,
                                   const double *markers,
                                   size_t marker_count,
                                   struct ArcwayCrossing *out,
                                   size_t capacity,
                                   size_t *total);

/**
 * As `arcway_path_crossings`, for the markers stored with the path, as `arcway_path_markers` lists
 * them. They need no checking, so the cost grows only with the logarithm of their number.
 */
ArcwayStatus arcway_path_stored_crossings(const struct ArcwayPath *path,
                                          uint32_t wrap,
                                          double from,
                                          double to,
                                          struct ArcwayCrossing *out,
                                          size_t capacity,
                                          size_t *total);

/**
 * A projectile at the start of `leg`, facing the way that it will set off. As the line to the
 * target turns, its swing turns about `up`: a weave stays sideways, and a lob stays up.
 */
ArcwayStatus arcway_trajectory_launch_with_up(const struct ArcwayTrajectory *trajectory,
                                              const struct ArcwayLeg *leg,
                                              const struct ArcwayVec3 *up,
                                              struct ArcwayHoming *out);

/**
 * `arcway_trajectory_launch_with_up`, with up inferred. A leg from `arcway_leg_sideways` with Y or
 * Z up turns about that axis. A lob keeps its offset, as does a leg whose offset is not at right
 * angles.
 */
ArcwayStatus arcway_trajectory_launch(const struct ArcwayTrajectory *trajectory,
                                      const struct ArcwayLeg *leg,
                                      struct ArcwayHoming *out);

/**
 * Moves a projectile `distance` (speed x time, not negative) in a straight line, to within 0.1%,
 * along what is left of the trajectory between it and `target`. If all that is left is nearer than
 * that, it lands exactly on the target and `arrived` is set. While the target stays at the leg's
 * end, every position is on the leg. When it moves, the swing turns with the line to it. On
 * failure `homing` is left as it was.
 */
ArcwayStatus arcway_trajectory_home(const struct ArcwayTrajectory *trajectory,
                                    struct ArcwayHoming *homing,
                                    const struct ArcwayVec3 *target,
                                    double distance);

/**
 * `arcway_trajectory_home` for each projectile, with its own target and distance. A bad item is
 * left as it was and spoils no other; the failure names the first.
 */
ArcwayStatus arcway_trajectory_home_batch(const struct ArcwayTrajectory *trajectory,
                                          struct ArcwayHoming *homings,
                                          const struct ArcwayVec3 *targets,
                                          const double *distances,
                                          size_t count);

/**
 * The fastest run along `path` within `limits`. It stops at corners and cusps. From a start that
 * is too fast for the other limits it brakes until it is within them, and they hold from then on.
 * A stop or an end speed that cannot be met gives `ARCWAY_STATUS_INFEASIBLE`, and a message that
 * names the cause and the distance.
 */
ArcwayStatus arcway_profile_fastest(const struct ArcwayPath *path,
                                    const struct ArcwaySpeedLimits *limits,
                                    struct ArcwayProfile **out);

/**
 * The highest `start_speed` that `arcway_profile_fastest` accepts: the one that can just brake for
 * the first stop, or for the end speed. The start speed in `limits` is ignored. With neither to
 * brake for, it is 1e150, the largest number that any call accepts. It fails if no start speed
 * would do, and for a flying lap.
 */
ArcwayStatus arcway_profile_highest_start_speed(const struct ArcwayPath *path,
                                                const struct ArcwaySpeedLimits *limits,
                                                double *out);

/**
 * Covers `length`, such as a path's, in exactly `duration`, with an `ARCWAY_EASING_*`.
 */
ArcwayStatus arcway_profile_eased(double length,
                                  double duration,
                                  uint32_t easing,
                                  struct ArcwayProfile **out);

/**
 * Passes each of at least two distances at its time, with a continuous speed and never backwards.
 * `times` ascend from 0 or later. `distances` never descend, and a repeated one is a wait. An
 * end's speed can be at most three times the mean speed of the stage beside it.
 */
ArcwayStatus arcway_profile_timetable(const double *times,
                                      const double *distances,
                                      size_t count,
                                      double start_speed,
                                      double end_speed,
                                      struct ArcwayProfile **out);

/**
 * Adds an owner, who must release it too.
 */
void arcway_profile_retain(struct ArcwayProfile *profile);

/**
 * Gives up one owner's hold. The last one frees it.
 */
void arcway_profile_release(struct ArcwayProfile *profile);

/**
 * The time from start to end, or of one flying lap. Null gives 0.
 */
double arcway_profile_duration(const struct ArcwayProfile *profile);

/**
 * The distance at the end, or of one flying lap. Null gives 0.
 */
double arcway_profile_length(const struct ArcwayProfile *profile);

/**
 * The state at `time`. Outside 0..duration a flying lap repeats; any other profile keeps the
 * distance and speed of its nearer end, with no acceleration. A time that is not finite fails, and
 * gives the start or an end.
 */
ArcwayStatus arcway_profile_state(const struct ArcwayProfile *profile,
                                  double time,
                                  struct ArcwayProfileState *out);

/**
 * The first time at which `distance` is reached. Outside 0..length a flying lap repeats, and any
 * other profile clamps.
 */
ArcwayStatus arcway_profile_time(const struct ArcwayProfile *profile, double distance, double *out);

/**
 * Writes the state at each time, `stride` bytes apart.
 */
ArcwayStatus arcway_profile_states(const struct ArcwayProfile *profile,
                                   const double *times,
                                   size_t count,
                                   struct ArcwayProfileState *out,
                                   size_t stride);

/**
 * Writes the distance alone at each time, as doubles `stride` bytes apart.
 */
ArcwayStatus arcway_profile_distances(const struct ArcwayProfile *profile,
                                      const double *times,
                                      size_t count,
                                      double *out,
                                      size_t stride);

/**
 * Writes the time at each distance, as doubles `stride` bytes apart.
 */
ArcwayStatus arcway_profile_times(const struct ArcwayProfile *profile,
                                  const double *distances,
                                  size_t count,
                                  double *out,
                                  size_t stride);

/**
 * Adds speed * `dt` to each travel, as `arcway_path_wrap` keeps it, and writes each follower's
 * transform as `arcway_path_transforms` does. A follower with a bad travel, speed or lane spoils
 * no other: it keeps its travel and is written on the centre line, and the failure names the first.
 */
ArcwayStatus arcway_path_advance_crowd(const struct ArcwayPath *path,
                                       const struct ArcwayCrowd *crowd,
                                       double dt,
                                       const struct ArcwayPlacement *placement,
                                       float *out,
                                       size_t stride);

/**
 * As `arcway_path_advance_crowd`, and reports the markers crossed as `arcway_path_crossings` does:
 * by follower, and each follower's in the order met. `*total` is how many there are. If that is
 * more than `capacity`, the call fails with `ARCWAY_STATUS_BUFFER_TOO_SMALL`, moves no one and
 * leaves `out` alone, so that the same step can be taken again with more room.
 */
ArcwayStatus arcway_path_advance_crowd_with_markers(const struct ArcwayPath *path,
                                                    const struct ArcwayCrowd *crowd,
                                                    double dt,
                                                    const struct ArcwayPlacement *placement,
                                                    float *out,
                                                    size_t stride,
                                                    const double *markers,
                                                    size_t marker_count,
                                                    struct ArcwayCrowdCrossing *crossings,
                                                    size_t capacity,
                                                    size_t *total);

/**
 * Makes all of arcway's memory come from `allocator`, in the whole process. Null restores the
 * default. It fails with `ARCWAY_STATUS_CONFLICT` while a handle is alive.
 */
ArcwayStatus arcway_set_allocator(const struct ArcwayAllocator *allocator);

/**
 * The running library's version, in the form of `ARCWAY_VERSION`.
 */
uint32_t arcway_version(void);

/**
 * The running library's version as text, such as "1.2.3". Never null, and never to be freed.
 */
const char *arcway_version_string(void);

/**
 * Pass `ARCWAY_VERSION` once, at start-up. Fails, naming both versions, if the running library
 * is older than that header or has another major version (before 1.0, another minor version).
 */
ArcwayStatus arcway_version_check(uint32_t header_version);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ARCWAY_H */
