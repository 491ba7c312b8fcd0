import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

const APPS = 'gateway|coordinator|worker|mail-router|flow-trigger|cli|console';
const anApp = { regex: `^(\\.\\./)+(apps/)?(${APPS})/src/`, message: 'Only the CLI may import an app.' };
const aLibByPath = { regex: '^(\\.\\./)+(libs/)?[a-z]+/src/', message: 'Import a lib by its #name.' };
const forbid = (files, ...patterns) => ({
  files,
  ignores: ['**/*.test.ts'],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist', '**/node_modules', '**/.baton'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  {
    files: ['{apps,libs}/*/src/**/*.{ts,tsx}'],
    ignores: ['**/*.test.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ['apps/console/src/**'], extends: [reactHooks.configs.flat.recommended] },
  { files: ['**/*.test.ts', 'test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  forbid([`apps/{${APPS.replace('|cli', '').replaceAll('|', ',')}}/src/**`], anApp, aLibByPath),
  forbid(['libs/*/src/**'], anApp, aLibByPath),
  forbid(['libs/core/src/**'], anApp, aLibByPath, {
    regex: '^(#|@nestjs/|ioredis|bullmq)',
    message: 'Decisions are pure: core imports no other lib, no Nest and no Redis.',
  }),
  forbid(['libs/client/src/**'], anApp, aLibByPath, {
    regex: '^(#(?!core/)|@nestjs/|ioredis|bullmq|node:)',
    message: 'The client runs in browsers too.',
  }),
);
