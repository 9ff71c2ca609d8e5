import { defineConfig } from 'vite';

/** Everything that runs on Node. Libraries are bundled, except the native ones and ssh2, which uses `__dirname`. */
export default defineConfig({
  logLevel: 'warn',
  ssr: { noExternal: true, external: ['electron', 'ssh2', '@photostructure/sqlite', '@napi-rs/lzma'] },
  build: {
    ssr: true,
    target: 'node20.19',
    outDir: 'dist/node',
    license: { fileName: 'licences.md' },
    rolldownOptions: {
      input: {
        cli: 'electron/cli/launch.ts',
        main: 'electron/main/main.ts',
        service: 'electron/main/service-process.ts',
        reader: 'electron/service/reader/worker.ts',
        worker: 'electron/service/jobs/worker.ts',
      },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
