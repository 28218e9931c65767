// The peer: the classic table of equal-t chords in plain JavaScript, on typed arrays, with no
// allocation in a batch. Each segment's chords are rescaled to its true length.

const GAUSS = [
  [0.1834346424956498, 0.362683783378362],
  [0.525532409916329, 0.3137066458778873],
  [0.7966664774136267, 0.2223810344533745],
  [0.9602898564975363, 0.1012285362903763],
].flatMap(([x, weight]) => [1 - x, 1 + x, 3 - x, 3 + x].map((t) => [t / 4, weight / 4]));

/**
 * For each segment and axis, the coefficients of 1, t, t² and t³.
 * @param {import("arcway").Curve} curve
 */
export function cubicsOf(curve) {
  return Float64Array.from(
    Array.from({ length: curve.info().segments }, (_, t) => {
      const [p, q, a] = [curve.position(t), curve.position(t + 1), curve.derivative(t)];
      const middle = curve.position(t + 0.5);
      return /** @type {const} */ (["x", "y", "z"]).flatMap((axis) => {
        const rest = q[axis] - p[axis] - a[axis];
        const b = 8 * (middle[axis] - p[axis]) - 4 * a[axis] - rest;
        return [p[axis], a[axis], b, rest - b];
      });
    }).flat(),
  );
}

export class ChordTable {
  /** Where `locate` leaves the segment's first coefficient, and t within it. */
  base = 0;
  t = 0.5;

  /** @param {Float64Array} cubics @param {number} chords */
  constructor(cubics, chords) {
    this.cubics = cubics;
    this.chords = chords;
    const distances = (this.distances = new Float64Array((cubics.length / 12) * chords + 1));
    for (let base = 0, first = 0; base < cubics.length; base += 12, first += chords) {
      let [sum, length] = [0, 0];
      for (let chord = 0; chord < chords; chord++) {
        distances[first + chord + 1] = sum += this.speed(base, (chord + 0.5) / chords);
      }
      for (const node of GAUSS) length += node[1] * this.speed(base, node[0]);
      for (let at = first + 1; at <= first + chords; at++) {
        distances[at] = distances[first] + distances[at] * (length / sum);
      }
    }
    this.length = distances[distances.length - 1];
  }

  /** @param {number} at @param {number} t */
  value(at, t) {
    const c = this.cubics;
    return c[at] + t * (c[at + 1] + t * (c[at + 2] + t * c[at + 3]));
  }

  /** @param {number} at @param {number} t */
  slope(at, t) {
    const c = this.cubics;
    return c[at + 1] + t * (2 * c[at + 2] + t * 3 * c[at + 3]);
  }

  /** @param {number} base @param {number} t */
  speed(base, t) {
    return Math.sqrt(
      this.slope(base, t) ** 2 + this.slope(base + 4, t) ** 2 + this.slope(base + 8, t) ** 2,
    );
  }

  /** @param {number} distance */
  locate(distance) {
    const { distances, chords } = this;
    let low = 0;
    for (let size = distances.length - 1; size > 1; size -= size >> 1) {
      low += (size >> 1) & -Number(distances[low + (size >> 1)] <= distance);
    }
    const segment = (low / chords) | 0;
    const share = (distance - distances[low]) / (distances[low + 1] - distances[low]);
    this.base = 12 * segment;
    this.t = (low - segment * chords + share) / chords;
  }

  /** @param {number} distance */
  position(distance) {
    this.locate(distance);
    const { base, t } = this;
    return { x: this.value(base, t), y: this.value(base + 4, t), z: this.value(base + 8, t) };
  }

  /** @param {number} distance */
  tangent(distance) {
    this.locate(distance);
    const { base, t } = this;
    const unit = 1 / this.speed(base, t);
    return {
      x: this.slope(base, t) * unit,
      y: this.slope(base + 4, t) * unit,
      z: this.slope(base + 8, t) * unit,
    };
  }

  /** @param {Float64Array} distances @param {Float32Array} out */
  positions(distances, out) {
    for (let i = 0; i < distances.length; i++) {
      this.locate(distances[i]);
      for (let axis = 0; axis < 3; axis++)
        out[3 * i + axis] = this.value(this.base + 4 * axis, this.t);
    }
  }

  /** @param {Float64Array} distances @param {Float32Array} out */
  tangents(distances, out) {
    for (let i = 0; i < distances.length; i++) {
      this.locate(distances[i]);
      const unit = 1 / this.speed(this.base, this.t);
      for (let axis = 0; axis < 3; axis++)
        out[3 * i + axis] = this.slope(this.base + 4 * axis, this.t) * unit;
    }
  }

  /** 2D transforms, by columns. @param {Float64Array} distances @param {Float32Array} out */
  transforms(distances, out) {
    for (let i = 0; i < distances.length; i++) {
      this.locate(distances[i]);
      const { base, t } = this;
      const x = this.slope(base, t);
      const y = this.slope(base + 4, t);
      const unit = 1 / Math.sqrt(x * x + y * y);
      out[6 * i] = out[6 * i + 3] = x * unit;
      out[6 * i + 1] = y * unit;
      out[6 * i + 2] = -y * unit;
      out[6 * i + 4] = this.value(base, t);
      out[6 * i + 5] = this.value(base + 4, t);
    }
  }

  /** @param {import("arcway").Crowd} crowd @param {number} dt @param {Float32Array} out */
  advanceCrowd({ travels, speeds }, dt, out) {
    for (let i = 0; i < travels.length; i++) {
      const travel = travels[i] + speeds[i] * dt;
      travels[i] = travel < this.length ? travel : travel - this.length;
    }
    this.transforms(travels, out);
  }

  /** The nearest of 8 samples a segment, then Gauss-Newton. @param {import("arcway").Vec3} point */
  closest({ x, y, z }) {
    let [best, base, t] = [Infinity, 0, 0];
    for (let at = 0; at < this.cubics.length; at += 12) {
      for (let u = 1 / 16; u < 1; u += 1 / 8) {
        const squared =
          (this.value(at, u) - x) ** 2 +
          (this.value(at + 4, u) - y) ** 2 +
          (this.value(at + 8, u) - z) ** 2;
        if (squared < best) [best, base, t] = [squared, at, u];
      }
    }
    for (let step = 0; step < 4; step++) {
      const along =
        (x - this.value(base, t)) * this.slope(base, t) +
        (y - this.value(base + 4, t)) * this.slope(base + 4, t) +
        (z - this.value(base + 8, t)) * this.slope(base + 8, t);
      t += along / this.speed(base, t) ** 2;
    }
    return t;
  }
}
