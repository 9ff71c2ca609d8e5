import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

/** One flat folder with relative addresses and nothing inlined, as its hosts and their content policy need. */
export default defineConfig({
  logLevel: 'warn',
  root: 'renderer',
  base: './',
  publicDir: '../build/icons',
  plugins: [svelte()],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    license: { fileName: 'licences.md' },
    assetsDir: '',
    assetsInlineLimit: 0,
    modulePreload: false,
  },
});
