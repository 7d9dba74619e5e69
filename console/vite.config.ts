import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../dist/console',
    emptyOutDir: true,
    modulePreload: false,
    license: { fileName: 'licenses.md' },
  },
});
