import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const fromHere = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: fromHere('.'),
  // Relative addresses let a proxy serve the gateway under any path.
  base: './',
  plugins: [react()],
  resolve: { alias: [{ find: /^#(core|client)\/(.+)$/, replacement: `${fromHere('../../libs')}/$1/src/$2.ts` }] },
  build: {
    outDir: fromHere('../../dist/apps/console'),
    emptyOutDir: true,
    // The content security policy allows no data: address.
    assetsInlineLimit: 0,
    // The first versions with light-dark().
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    // Libraries mark code for React's server and compiler, and neither is used.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  server: { proxy: { '^/(v1|queues|docs)': process.env.BATON_URL ?? 'http://127.0.0.1:7400' } },
});
