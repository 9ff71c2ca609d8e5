import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { defineConfig, type Plugin } from 'vite';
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
    writeFileSync(
      join(dir, `${BUNDLE}.${process.platform}-${process.arch}.bytecode`),
      script.createCachedData(),
    );
  },
};

/** The command line. It is one CommonJS file, since Node 20 can load bytecode for no module. */
export default defineConfig({
  ...node,
  plugins: [precompile],
  build: {
    ...node.build,
    emptyOutDir: false,
    rolldownOptions: {
      input: 'electron/cli/main.ts',
      output: { format: 'cjs', entryFileNames: BUNDLE, codeSplitting: false, dynamicImportInCjs: false },
    },
  },
});
