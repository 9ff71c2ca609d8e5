#!/usr/bin/env node
// Runs the bundled command line from bytecode that the build made: compiling it would be a tenth of a short sync.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const bundle = fileURLToPath(new URL('commands.cjs', import.meta.url));
// A tarball may have been built on another kind of machine, which V8 does not check.
const bytecode = `${bundle}.${process.platform}-${process.arch}.bytecode`;

// The installed app's launcher sets this. It would break any Electron program that a command starts.
delete process.env.ELECTRON_RUN_AS_NODE;

// V8 ignores bytecode that another version of it made, and compiles the source.
const script = new Script(readFileSync(bundle, 'utf8'), {
  filename: bundle,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
const start = script.runInThisContext() as (...context: unknown[]) => void;
start({}, createRequire(bundle), bundle, dirname(bundle));
