// After a build: node e2e/line/measure.mjs [limits|back-off]
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

await runnerImport(fileURLToPath(new URL('measure.ts', import.meta.url)), { configFile: false });
