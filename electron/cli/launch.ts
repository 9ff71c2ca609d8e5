#!/usr/bin/env node
// Runs the bundled command line from bytecode that the build made: compiling it would be a tenth of a short sync.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const bundle = fileURLToPath(new URL('commands.cjs', import.meta.url));
const bytecode = `${bundle}.bytecode`;

// V8 ignores bytecode that another version of it made, and compiles the source.
const script = new Script(readFileSync(bundle, 'utf8'), {
  filename: bundle,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
const start = script.runInThisContext() as (...context: unknown[]) => void;
start({}, createRequire(bundle), bundle, dirname(bundle));
