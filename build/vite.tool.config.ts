import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { defineConfig, type Plugin } from 'vite';
import { bytecodeFile } from '../electron/cli/bytecode.ts';
import node from './vite.node.config.ts';

const BUNDLE = 'commands.cjs';

/** Makes the bundle one function, and saves all of its bytecode, for `electron/cli/launch.ts`. */
const precompile: Plugin = {
  name: 'precompile',
  writeBundle({ dir = '' }, files) {
    const { code } = files[BUNDLE] as { code: string };
    const source = `(function (exports, require, __filename, __dirname) {${code}\n})`;
    setFlagsFromString('--no-lazy');
    const script = new Script(source);
    setFlagsFromString('--lazy');
    writeFileSync(join(dir, BUNDLE), source);
    writeFileSync(bytecodeFile(join(dir, BUNDLE)), script.createCachedData());
  },
};

const DEFERRED_SSH2 = '\0ssh2.cjs';

/** The bundler loads every outside library at the top of the file, but a CommonJS module only where it is used. */
const deferSsh2: Plugin = {
  name: 'defer-ssh2',
  enforce: 'pre',
  resolveId(id, importer) {
    if (id !== 'ssh2') return undefined;
    return importer === DEFERRED_SSH2 ? { id, external: true } : DEFERRED_SSH2;
  },
  load: (id) => (id === DEFERRED_SSH2 ? "module.exports = require('ssh2');" : undefined),
};

/** The command line. It is one CommonJS file, since Node 20 can load bytecode for no module. */
export default defineConfig({
  ...node,
  plugins: [deferSsh2, precompile],
  build: {
    ...node.build,
    emptyOutDir: false,
    license: { fileName: 'commands.licences.md' },
    rolldownOptions: {
      input: 'electron/cli/main.ts',
      output: { format: 'cjs', entryFileNames: BUNDLE, codeSplitting: false, dynamicImportInCjs: false },
    },
  },
});
