/** The least round number that is no smaller, for the top of a scale. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  return ([1, 2, 3, 4, 5, 6, 8].find((step) => step * power >= value) ?? 10) * power;
}

/** A size holds until the next sync, so the line steps. Each height, out of 100, is one unit wide. */
export function stepPath(heights: (number | null)[]): string {
  return heights.reduce<string>((path, height, index) => {
    if (height === null) return path;
    const y = Number((100 - height).toFixed(2));
    return `${path ? `${path}V${y}` : `M${index} ${y}`}H${index + 1}`;
  }, '');
}
