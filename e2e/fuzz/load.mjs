// Inside the sandbox. Node 20 runs no TypeScript, so the cases are bundled with the engine first.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'vite';

const outDir = '/tmp/build';
await build({
  configFile: false,
  logLevel: 'error',
  build: { ssr: 'e2e/fuzz/cases.ts', outDir, rolldownOptions: { output: { entryFileNames: 'cases.mjs' } } },
});
fs.symlinkSync(path.resolve('node_modules'), `${outDir}/node_modules`);
fs.copyFileSync('package.json', `${outDir}/package.json`);
const { runCases } = await import(`${outDir}/cases.mjs`);
await runCases(JSON.parse(process.argv[2]));
process.exit();
