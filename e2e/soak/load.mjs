// Node 20 runs no TypeScript, so Vite loads it, as it does for the tests.
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

await runnerImport(fileURLToPath(new URL('main.ts', import.meta.url)));
