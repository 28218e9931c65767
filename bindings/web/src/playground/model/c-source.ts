// The current design as a C program. Only numbers and fixed names go into it.
import type { Vec3 } from "arcway";
import type { PathDesign, TrajectoryDesign } from "./design.js";
import * as recipe from "./recipe.js";
import type { Scene } from "./scene.js";

/** The shortest text that gives the same double. */
function literal(value: number): string {
  if (Object.is(value, -0)) return "-0.0";
  return Math.abs(value) < 2 ** 31 ? String(value) : value.toExponential();
}

const vector = ({ x, y, z }: Vec3) => `{${[x, y, z].map(literal).join(", ")}}`;
const array = (name: string, values: number[]) =>
  `const double ${name}[] = {${values.map(literal).join(", ")}};`;

const made = (call: string, ...list: (string | number)[]) =>
  `must(arcway_trajectory_${call}(${[...list, "&trajectory"].join(", ")}));`;
const fromList = (call: string, name: string, values: number[]) =>
  values.length ? [array(name, values), made(call, name, values.length)] : [made(call, "NULL", 0)];

function trajectoryLines(design: TrajectoryDesign): string[] {
  const { waves, amplitude, arch } = design;
  const kinds = {
    linear: [made("linear")],
    sine: [made("sine", literal(waves), literal(amplitude), +design.enveloped, literal(arch))],
    polynomial: fromList("polynomial", "coefficients", design.coefficients),
    spline: fromList("spline", "offsets", design.offsets),
    randomSpline: [made("random_spline", `${design.seed}u`, design.count, literal(amplitude))],
  };
  return [
    "ArcwayTrajectory *trajectory = NULL;",
    ...kinds[design.kind],
    "",
    `const ArcwayVec3 from = ${vector(design.from)}, to = ${vector(design.to)}, up = {0, 0, 1};`,
    "ArcwayLeg leg;",
    "must(arcway_leg_sideways(&from, &to, &up, &leg));",
    "",
    "/* Baking gives constant speed. Without it, call arcway_trajectory_position. */",
    "ArcwayCurve *curve = NULL;",
    "ArcwayPath *path = NULL;",
    "must(arcway_curve_trajectory(trajectory, &leg, &curve));",
    "must(arcway_path_bake(curve, NULL, &path));",
    "arcway_trajectory_release(trajectory);",
  ];
}

function pathLines(design: PathDesign, segments: number): string[] {
  const points = recipe.controlPoints(design);
  const kind = `ARCWAY_CURVE_KIND_${design.kind.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
  const shape = [
    kind,
    "points",
    points.length,
    +design.closed,
    literal(recipe.curveParameter(design)),
  ];
  const markers = recipe.markerParameters(design, segments);
  const { tolerance, chords, up } = recipe.bakeOptions(design);
  return [
    "static const ArcwayVec3 points[] = {",
    ...points.map((point) => `    ${vector(point)},`),
    "};",
    "ArcwayCurve *curve = NULL;",
    recipe.isCircle(design)
      ? "must(arcway_curve_circle(&points[0], &points[1], &points[2], &curve));"
      : `must(arcway_curve_new(${shape.join(", ")}, &curve));`,
    ...(markers.length
      ? [
          "",
          array("markers", markers),
          "ArcwayCurve *unmarked = curve;",
          `must(arcway_curve_with_markers(unmarked, markers, ${markers.length}, &curve));`,
          "arcway_curve_release(unmarked);",
        ]
      : []),
    "",
    `ArcwayBakeOptions options = {.size = sizeof options, .up = ${vector(up)}};`,
    ...(tolerance ? [`options.tolerance = ${literal(tolerance)};`] : []),
    ...(chords ? [`options.chords = ${chords};`] : []),
    "ArcwayPath *path = NULL;",
    "must(arcway_path_bake(curve, &options, &path));",
  ];
}

const laneLines = ({ laneOffset }: PathDesign) => [
  "",
  "for (int side = -1; side <= 1; side += 2) {",
  `    const ArcwayOffset offset = {.size = sizeof offset, .sideways = side * ${literal(laneOffset)}};`,
  "    ArcwayPath *lane = NULL;",
  "    must(arcway_path_offset(path, &offset, NULL, &lane));",
  '    printf("lane %.9g\\n", arcway_path_length(lane));',
  "    arcway_path_release(lane);",
  "}",
];

const profileLines = (design: PathDesign) => [
  "",
  "const ArcwaySpeedLimits limits = {",
  "    .size = sizeof limits,",
  `    .ends = ARCWAY_RUN_ENDS_${design.closed ? "FLYING_LAP" : "SPEEDS"},`,
  `    .top_speed = ${literal(design.topSpeed)},`,
  `    .acceleration = ${literal(design.acceleration)},`,
  `    .sideways_acceleration = ${literal(design.grip)},`,
  "};",
  "ArcwayProfile *profile = NULL;",
  "must(arcway_profile_fastest(path, &limits, &profile));",
  'printf("duration %.9g\\n", arcway_profile_duration(profile));',
  "arcway_profile_release(profile);",
];

export function cSource({ design, layers, segments }: Scene): string {
  const body = [
    ...(layers ? pathLines(layers, segments) : trajectoryLines(design.trajectory)),
    "arcway_curve_release(curve);",
    "",
    "const double length = arcway_path_length(path);",
    'printf("length %.17g\\n", length);',
    "for (int step = 0; step <= 10; step++) {",
    "    ArcwayVec3 at;",
    "    must(arcway_path_position(path, length * step / 10, &at));",
    '    printf("%g %g %g\\n", at.x, at.y, at.z);',
    "}",
    ...(layers?.showLanes ? laneLines(layers) : []),
    ...(layers?.showProfile ? profileLines(layers) : []),
    "",
    "arcway_path_release(path);",
    "return 0;",
  ];
  return `#include <arcway.h>
#include <stdio.h>
#include <stdlib.h>

static void must(ArcwayStatus status) {
    if (status != ARCWAY_STATUS_OK) {
        fprintf(stderr, "%s\\n", arcway_last_error());
        exit(1);
    }
}

int main(void) {
${body.map((line) => line && `    ${line}`).join("\n")}
}
`;
}
