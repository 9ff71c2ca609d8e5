import { defineConfig } from 'vite';

/** A sandboxed preload script must be one CommonJS file that requires nothing but `electron`. */
export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: 'dist/preload',
    minify: false,
    lib: { entry: 'electron/preload/preload.ts', formats: ['cjs'], fileName: () => 'preload.cjs' },
    rolldownOptions: { external: ['electron'] },
  },
});
