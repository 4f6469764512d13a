/** The chance that a standard normal value is above `z`, for z ≥ 0. Abramowitz and Stegun 26.2.17: good to 1e-7. */
export function normalTail(z: number): number {
  const t = 1 / (1 + 0.2316419 * z);
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  return (series * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

/** The inverse of `normalTail`, by bisection. */
export function zAbove(tail: number): number {
  let z = 0;
  for (let step = 8; step > 1e-6; step /= 2) if (normalTail(z + step) > tail) z += step;
  return z;
}
