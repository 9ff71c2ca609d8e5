// `node load.mjs FILE [ARGUMENT]...`. Node 20 runs no TypeScript, so Vite loads it, as it does for the tests.
import { runnerImport } from 'vite';

const [file] = process.argv.splice(2, 1);
await runnerImport(file);
