import { ROUNDER } from './exp';
import { add, choose, div, missingIf, mul, splat, sub } from './lanes';
import { eightTerms, fourTerms } from './polynomial';

/** π / 2 in three parts. The first two have 26 bits, so their products with 26 more are exact (Cody and Waite 1980). */
const QUARTER_HIGH = 1.5707963109016418;
const QUARTER_MIDDLE = 1.5893254712295857e-8;
const QUARTER_LOW = 6.123233995736766e-17;

/** A count of quarter turns is split at 2^26 likewise. */
const SPLIT = 67108864.0;

/** Beyond this the three parts no longer find an angle's place in the circle. */
const LARGEST_ANGLE = 1e13;

/** The Taylor series of (sin(r) - r) / r³ and (cos(r) - 1) / r², as functions of r². */
const SINE = memory.data<f64>([
  -0.16666666666666666, 0.008333333333333333, -0.0001984126984126984, 2.7557319223985893e-6, -2.505210838544172e-8,
  1.6059043836821613e-10, -7.647163731819816e-13, 2.8114572543455206e-15,
]);
const COSINE = memory.data<f64>([
  -0.5, 0.041666666666666664, -0.001388888888888889, 2.48015873015873e-5, -2.755731922398589e-7, 2.08767569878681e-9,
  -1.1470745597729725e-11, 4.779477332387385e-14,
]);

/** (atan(s) - s) / s³ as a function of s², for |s| up to tan(π / 8). */
const ATAN = memory.data<f64>([
  -0.3333333333333333, 0.199999999999998, -0.14285714285659334, 0.11111111105110238, -0.09090908751378814,
  0.07692296316891954, -0.06666423892293412, 0.058789180931207316, -0.05230377361771341, 0.045512563511880384,
  -0.034562222499865375, 0.016276840862324164,
]);

/** The sine of x plus a whole number of quarter turns. */
export function sine(x: v128, quarters: v128): v128 {
  const n = f64x2.nearest(mul(x, splat(2 / Math.PI)));
  const high = mul(f64x2.trunc(mul(n, splat(1 / SPLIT))), splat(SPLIT));
  const low = sub(n, high);
  const coarse = sub(sub(x, mul(high, splat(QUARTER_HIGH))), mul(low, splat(QUARTER_HIGH)));
  const fine = sub(sub(coarse, mul(high, splat(QUARTER_MIDDLE))), mul(low, splat(QUARTER_MIDDLE)));
  const r = sub(fine, mul(n, splat(QUARTER_LOW)));
  const square = mul(r, r);
  const sin = add(r, mul(mul(r, square), inline.always(eightTerms(SINE, square))));
  const cos = add(splat(1), mul(square, inline.always(eightTerms(COSINE, square))));
  // The lowest bit of the quadrant swaps sine and cosine, and the next one changes the sign.
  const quadrant = add(add(n, quarters), splat(ROUNDER));
  const swaps = i64x2.neg(v128.and(quadrant, i64x2.splat(1)));
  const value = v128.xor(choose(swaps, cos, sin), i64x2.shl(i64x2.shr_u(quadrant, 1), 63));
  return missingIf(f64x2.gt(f64x2.abs(x), splat(LARGEST_ANGLE)), value);
}

/** The angle of the point (x, y), for an x that is not negative. */
export function angle(y: v128, x: v128): v128 {
  const rise = f64x2.abs(y);
  // The point is turned by an eighth or a quarter of the circle, to within a sixteenth of the axis.
  const isSlanted = f64x2.gt(rise, mul(x, splat(Math.SQRT2 - 1)));
  const isSteep = f64x2.gt(rise, mul(x, splat(Math.SQRT2 + 1)));
  const turn = choose(isSteep, splat(Math.PI / 2), v128.and(isSlanted, splat(Math.PI / 4)));
  const above = choose(isSteep, f64x2.neg(x), sub(rise, v128.and(isSlanted, x)));
  const s = div(above, choose(isSteep, rise, add(x, v128.and(isSlanted, rise))));
  const square = mul(s, s);
  const fourth = mul(square, square);
  const late = mul(mul(fourth, fourth), inline.always(eightTerms(ATAN + 32, square)));
  const series = add(s, mul(mul(s, square), add(inline.always(fourTerms(ATAN, square)), late)));
  return v128.xor(add(turn, series), v128.xor(y, rise));
}
