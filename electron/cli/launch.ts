#!/usr/bin/env node
// Runs the bundled command line from bytecode that the build made: compiling it would be a tenth of a short sync.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { bytecodeFile } from './bytecode.ts';

const bundle = fileURLToPath(new URL('commands.cjs', import.meta.url));
const bytecode = bytecodeFile(bundle);

// The installed app's launcher sets this. It would break any Electron program that a command starts.
delete process.env.ELECTRON_RUN_AS_NODE;
// There the folder watcher would also take a `*.asar` file for a folder.
process.noAsar = true;

const script = new Script(readFileSync(bundle, 'utf8'), {
  filename: bundle,
  cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
});
const start = script.runInThisContext() as (...context: unknown[]) => void;
start({}, createRequire(bundle), bundle, dirname(bundle));
