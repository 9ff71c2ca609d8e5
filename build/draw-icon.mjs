// Draws build/icons/icon.png, which Electron needs, from icon.svg.
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { ROOT } from './steps.mjs';
import { CHROMIUM, locate } from './tools.mjs';

const icons = path.join(ROOT, 'build/icons');
const browser = await chromium.launch({ executablePath: locate(CHROMIUM) });
const page = await browser.newPage({ viewport: { width: 512, height: 512 } });
await page.setContent(`<body style="margin: 0">${fs.readFileSync(path.join(icons, 'icon.svg'), 'utf8')}`);
await page.screenshot({ path: path.join(icons, 'icon.png'), omitBackground: true });
await browser.close();
