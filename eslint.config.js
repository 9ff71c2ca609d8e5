import { join } from 'node:path';
import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { importOrder } from './build/import-order.mjs';

/** Lowest first: each may import only what stands before it, types and `import()` included. */
const ORDERS = {
  'electron/engine': `
    bytes.ts collections.ts gate.ts hash.ts heap.ts lazy.ts text.ts time.ts caller.ts
    tree delta meter.ts disk store ssh context.ts remote plan transfer
    mirror policy line reach target host notify status
    guard replaced history seed prospect bases fleet confine
    restore drill sync verify reconcile watch manage provision retire setup doctor index.ts`,
  'electron/service': `
    built-files.ts typed-path.ts shown-settings.ts file-manager.ts dispatch.ts recoveries.ts
    secrets review jobs reader recover practice.ts setup.ts schedule watch alerts handlers service.ts web`,
  renderer: `
    styles service ui navigation forms contents mirror connection
    activity alerts doctor files fleet held practice preview questions settings verify watch
    add recover computer card welcome overview shell main.ts`,
};

const TESTS = ['**/*.test.ts', '**/*.spec.ts', 'e2e/**'];
const electron = { regex: '^electron(/|$)', message: 'Only main/ and preload/ import electron.' };
const node = { regex: '^node:', message: 'This code also runs in the window.' };
const folders = (...names) => ({
  regex: `^(\\.\\./)+(${names.join('|')})/`,
  message: 'Imports run one way: see docs/architecture.md.',
});
const forbid = (files, patterns, ignores = []) => ({
  files,
  ignores: [...TESTS, ...ignores],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const aboveEngine = folders('renderer', 'main', 'preload', 'cli', 'service', 'practice');
const rawFs = {
  regex: '^(node:)?fs(/|$)',
  allowTypeImports: true,
  message: 'Use disk/disk.ts, the one door.',
};

export default defineConfig(
  { ignores: ['dist', 'release', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['renderer/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  {
    files: ['{electron,shared}/**/*.ts'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  forbid(['shared/**'], [electron, node, folders('electron', 'renderer')]),
  forbid(['renderer/**'], [electron, node, folders('electron')]),
  forbid(['electron/cli/**'], [electron, folders('renderer', 'main', 'preload')]),
  forbid(['electron/service/**'], [electron, folders('renderer', 'main', 'preload', 'cli')]),
  forbid(['electron/practice/**'], [electron, folders('renderer', 'main', 'preload', 'cli', 'service')]),
  forbid(['electron/engine/**'], [electron, aboveEngine]),
  forbid(['electron/engine/**'], [electron, aboveEngine, rawFs], ['electron/engine/{disk,ssh}/**']),
  { plugins: { lifeboat: { rules: { 'import-order': importOrder } } } },
  Object.entries(ORDERS).map(([folder, order]) => ({
    files: [`${folder}/**/*.{ts,svelte}`],
    ignores: TESTS,
    rules: {
      'lifeboat/import-order': ['error', join(import.meta.dirname, folder), order.trim().split(/\s+/)],
    },
  })),
);
