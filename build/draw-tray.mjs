// Draws the tray's images into build/tray/. Each state has an outline of its own, so none depends on its colour.
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { ROOT } from './steps.mjs';
import { CHROMIUM, locate } from './tools.mjs';

/** Mid tones, which show on a light panel and on a dark one. */
const [GOOD, WARNING, DANGER, NEUTRAL] = ['#1a9e72', '#d08700', '#e5484d', '#7d8da3'];

/** On a grid of 32: a colour, a solid outline, and the strokes that are cut out of it. */
const SHAPES = {
  fresh: [GOOD, '<circle cx="16" cy="16" r="14"/>', 'M9.5 16.5l4.5 4.5 8.5-9.5'],
  stale: [WARNING, '<path d="M6 3h20v5l-7 8 7 8v5H6v-5l7-8-7-8z"/>', 'M12 7.5h8'],
  'never-synced': [
    NEUTRAL,
    '<circle cx="16" cy="16" r="12.5" fill="none" stroke-width="4" pathLength="24" stroke-dasharray="2.6 1.4"/>',
    '',
  ],
  incomplete: [WARNING, '<path d="M16 3l14 25H2z"/>', 'M16 12v6M16 23.5v.1'],
  damaged: [DANGER, '<path d="M6 2h13l7 7v21H6z"/>', 'M12 14l8 8M20 14l-8 8'],
  held: [DANGER, '<path d="M10 2h12l8 8v12l-8 8H10l-8-8V10z"/>', 'M8.5 16h15'],
  unavailable: [DANGER, '<rect x="2" y="7" width="28" height="18" rx="2"/>', 'M23 2L9 30'],
  unknown: [
    NEUTRAL,
    '<path d="M16 1l15 15-15 15L1 16z"/>',
    'M12.5 12.5a3.5 3.5 0 1 1 5 3.2q-1.5.8-1.5 1.8M16 23v.1',
  ],
};

const folder = path.join(ROOT, 'build/tray');
fs.mkdirSync(folder, { recursive: true });
const browser = await chromium.launch({ executablePath: locate(CHROMIUM) });
const page = await browser.newPage();

for (const [name, [colour, outline, cut]] of Object.entries(SHAPES)) {
  for (const [suffix, fill, size] of /** @type {const} */ ([
    ['', colour, 16],
    ['@2x', colour, 32],
    ['Template', '#000', 16],
    ['Template@2x', '#000', 32],
  ])) {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" width="${size}" height="${size}">
      <mask id="cut"><rect width="32" height="32" fill="#fff"/>
        <path d="${cut}" fill="none" stroke="#000" stroke-width="3.6" stroke-linecap="round" stroke-linejoin="round"/></mask>
      <g mask="url(#cut)" fill="${fill}" stroke="${fill}" stroke-width="2" stroke-linejoin="round">${outline}</g></svg>`;
    await page.setContent(`<body style="margin: 0">${svg}`);
    const clip = { x: 0, y: 0, width: size, height: size };
    await page.screenshot({ path: path.join(folder, `${name}${suffix}.png`), omitBackground: true, clip });
  }
}
await browser.close();
