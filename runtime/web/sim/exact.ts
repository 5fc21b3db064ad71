/** Maths from + - * / and sqrt alone, which every JavaScript engine rounds alike. Its own sin, exp and pow do not. */

const { PI, LN2, abs, round, sqrt } = Math;

export function sin(angle: number): number {
  if (angle === 0) return 0;
  let x = angle - round(angle / (2 * PI)) * 2 * PI;
  if (abs(x) > PI / 2) x = (x > 0 ? PI : -PI) - x;
  let sum = 1;
  for (let n = 22; n > 0; n -= 2) sum = 1 - (sum * x * x) / (n * (n + 1));
  return x * sum;
}

export const cos = (angle: number): number => (angle === 0 ? 1 : sin(angle + PI / 2));
export const tan = (angle: number): number => sin(angle) / cos(angle);

export function atan(value: number): number {
  if (abs(value) > 1) return (value > 0 ? PI / 2 : -PI / 2) - atan(1 / value);
  // Halving the angle twice makes the series converge quickly.
  let x = value / (1 + sqrt(1 + value * value));
  x /= 1 + sqrt(1 + x * x);
  let sum = 0;
  for (let n = 23; n > 0; n -= 2) sum = 1 / n - x * x * sum;
  return 4 * x * sum;
}

export function atan2(y: number, x: number): number {
  if (x === 0) return (Math.sign(y) * PI) / 2;
  return atan(y / x) + (x > 0 ? 0 : y >= 0 ? PI : -PI);
}

export const asin = (x: number): number => atan2(x, sqrt(1 - x * x));
export const acos = (x: number): number => atan2(sqrt(1 - x * x), x);

function wholePower(base: number, exponent: number): number {
  let result = 1;
  for (let square = base, n = abs(exponent); n > 0; n = Math.floor(n / 2), square *= square) {
    if (n % 2) result *= square;
  }
  return exponent < 0 ? 1 / result : result;
}

export function exp(x: number): number {
  if (abs(x) > 709) return x > 0 ? Infinity : 0;
  const twos = round(x / LN2);
  const rest = x - twos * LN2;
  let sum = 1;
  for (let n = 15; n > 0; n--) sum = 1 + (sum * rest) / n;
  return sum * wholePower(2, twos || 0);
}

export function log(value: number): number {
  if (!(value > 0) || value === Infinity) return value === 0 ? -Infinity : value > 0 ? value : NaN;
  let twos = 0;
  let x = value;
  for (; x > Math.SQRT2; twos++) x /= 2;
  for (; x < Math.SQRT1_2; twos--) x *= 2;
  const z = (x - 1) / (x + 1);
  let sum = 0;
  for (let n = 23; n > 0; n -= 2) sum = 1 / n + z * z * sum;
  return 2 * z * sum + twos * LN2;
}

export function pow(base: number, exponent: number): number {
  if (Number.isInteger(exponent)) return wholePower(base, exponent);
  return exponent === 0.5 ? sqrt(base) : exp(exponent * log(base));
}

/** Whole answers come out whole, since games floor log10(1000) and expect 3. */
function logIn(base: number, x: number): number {
  const result = log(x) / log(base);
  return Number.isFinite(result) && wholePower(base, round(result)) === x ? round(result) : result;
}

export const log2 = (x: number): number => logIn(2, x);
export const log10 = (x: number): number => logIn(10, x);
export const log1p = (x: number): number => log(1 + x);
export const expm1 = (x: number): number => exp(x) - 1;
export const sinh = (x: number): number => (exp(x) - exp(-x)) / 2;
export const cosh = (x: number): number => (exp(x) + exp(-x)) / 2;
export const tanh = (x: number): number => 1 - 2 / (exp(2 * x) + 1);
export const asinh = (x: number): number => Math.sign(x) * log(abs(x) + sqrt(x * x + 1));
export const acosh = (x: number): number => log(x + sqrt(x * x - 1));
export const atanh = (x: number): number => log((1 + x) / (1 - x)) / 2;

export function cbrt(x: number): number {
  const root = Math.sign(x) * pow(abs(x), 1 / 3);
  return wholePower(round(root), 3) === x ? round(root) : root;
}

export function hypot(...parts: number[]): number {
  let sum = 0;
  for (const part of parts) sum += part * part;
  return sqrt(sum);
}
