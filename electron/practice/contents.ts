import type { Random } from './random.ts';

const JOINTS = ['hips', 'spine', 'head', 'jaw', 'arm_left', 'arm_right', 'leg_left', 'leg_right'] as const;
const CHANNELS = ['translate_x', 'translate_y', 'rotate_x', 'rotate_y', 'rotate_z'] as const;
const LIGHTS = ['key', 'fill', 'rim', 'bounce', 'lantern', 'moon'] as const;
const REMARKS = [
  'Hold the look two frames longer before the turn.',
  'The spray reads as smoke; make the drops heavier.',
  'Warm up the lantern, and let the rim light fall off sooner.',
  'The oar passes through the hull near the end.',
  'The horizon drifts against the previous shot.',
  'The coat settles too quickly after the gust.',
  'Timing approved. Ready for lighting.',
] as const;

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
}

function decimal(random: Random, range: number): string {
  return ((random.fraction() * 2 - 1) * range).toFixed(4);
}

function point(random: Random, range: number): string[] {
  return [decimal(random, range), decimal(random, range), decimal(random, range)];
}

export function keyframes(random: Random, count: number): string {
  return lines(
    count,
    () =>
      `key ${random.pick(JOINTS)}.${random.pick(CHANNELS)} ${random.between(1001, 1120)} ${decimal(random, 90)}`,
  );
}

export function lights(random: Random, count: number): string {
  return lines(count, () =>
    [
      `def SphereLight "${random.pick(LIGHTS)}_${random.between(1000, 9999)}" {`,
      `    float inputs:intensity = ${random.between(50, 4000)}`,
      `    double3 xformOp:translate = (${point(random, 20).join(', ')})`,
      '    uniform token[] xformOpOrder = ["xformOp:translate"]',
      '}',
    ].join('\n'),
  );
}

export function cameraPath(random: Random): string {
  const rows = lines(random.between(24, 60), (index) => [1001 + index, ...point(random, 12)].join(','));
  return `frame,x,y,z\n${rows}`;
}

export function remarks(random: Random, count: number): string {
  return lines(count, () => `- Frame ${random.between(1001, 1120)}: ${random.pick(REMARKS)}`);
}

export function mesh(random: Random): string {
  const corners = random.between(200, 400);
  return (
    lines(corners, () => `v ${point(random, 2).join(' ')}`) +
    lines(corners - 2, (index) => `f ${index + 1} ${index + 2} ${index + 3}`)
  );
}

export function material(name: string, random: Random): string {
  return `newmtl ${name}\nNs ${random.between(10, 400)}\nmap_Kd textures/${name}_colour.png\n`;
}

/** Particle positions: like real simulation caches, they hardly compress. */
export function particles(random: Random, count: number): Buffer {
  const header = Buffer.from('POINTS01');
  const positions = Buffer.alloc(count * 12);
  for (let offset = 0; offset < positions.length; offset += 4) {
    positions.writeFloatLE(random.fraction() * 40 - 20, offset);
  }
  return Buffer.concat([header, positions]);
}

export function script(purpose: string, pattern: string): string {
  return `#!/bin/sh\n# ${purpose}\ncd "$(dirname "$0")/.." && find . -name '${pattern}' | sort\n`;
}

export function scene(place: string, action: string): string {
  return `EXT. ${place.toUpperCase()}\n\n${action}\n\nCUT TO:\n`;
}
