import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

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
);
