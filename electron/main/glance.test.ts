import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Overview } from '#shared/api.ts';
import { VERDICTS } from '#shared/status.ts';
import { EVERY_STATE } from '../../e2e/app/samples.ts';
import { glanceAt, trayImageName } from './glance.ts';

const only = (...names: string[]) => ({
  ...EVERY_STATE,
  mirrors: EVERY_STATE.mirrors.filter(({ name }) => names.includes(name)),
});

test('the shape is the worst verdict’s, and each mirror has its age and its screen', () => {
  expect(glanceAt(only('fresh', 'held', 'never-synced'))).toEqual({
    shape: 'held',
    summary: '2 mirrors need you',
    rows: [
      { label: 'fresh: good copy, 2 hours old', route: '#/' },
      { label: 'held: held for safety, 2 days old', route: '#/mirror/held/held' },
      { label: 'never-synced: no copy yet', route: '#/' },
    ],
  });
});

test('only good copies look good', () => {
  const alerts = { standing: [{ kind: 'mass-deletion', mirror: 'fresh' }] } as Overview['alerts'];
  const shapes = [only('fresh'), only(), undefined, { ...only('fresh'), alerts }].map(
    (one) => glanceAt(one).shape,
  );
  expect(shapes).toEqual(['fresh', 'never-synced', 'unknown', 'held']);
});

test('every state has its images, and the black ones for macOS all differ', () => {
  const shapes = [...VERDICTS, 'unknown'] as const;
  for (const platform of ['darwin', 'linux'] as const) {
    for (const scale of ['.png', '@2x.png']) {
      const names = shapes.map((shape) => trayImageName(shape, platform).replace('.png', scale));
      expect(new Set(names.map((name) => fs.readFileSync(`build/tray/${name}`, 'hex'))).size).toBe(
        shapes.length,
      );
    }
  }
});
