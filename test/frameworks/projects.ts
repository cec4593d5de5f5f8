/** A small real project. Its page shows "First edition" and a button that counts clicks; `source` holds that text. */
export interface Project {
  name: string;
  manager: 'npm' | 'pnpm' | 'yarn' | 'bun';
  /** The package whose version goes in the table. */
  main: string;
  scripts: Record<string, string>;
  dependencies: Record<string, string>;
  manifest?: Record<string, unknown>;
  page: string;
  source: string;
  files: Record<string, string>;
}

const html = (body: string) =>
  `<!doctype html><html lang="en"><head><title>Counter</title></head><body>${body}</body></html>`;

const plainCounter = `
document.querySelector('main').innerHTML = '<h1>First edition</h1><button>Clicked 0</button>';
let clicks = 0;
document.querySelector('button').onclick = (event) => { event.target.textContent = 'Clicked ' + ++clicks; };
`;

const reactCounter = `
import { useState } from 'react';
export default function Counter() {
  const [clicks, setClicks] = useState(0);
  return <main><h1>First edition</h1><button onClick={() => setClicks(clicks + 1)}>Clicked {clicks}</button></main>;
}
`;

const react = { react: '19', 'react-dom': '19' };

export const projects: Project[] = [
  {
    name: 'Vite',
    manager: 'pnpm',
    main: 'vite',
    scripts: { dev: 'vite' },
    dependencies: { vite: '8' },
    page: 'index.html',
    source: 'main.js',
    files: {
      'index.html': html('<main></main><script type="module" src="/main.js"></script>'),
      'main.js': plainCounter,
    },
  },
  {
    name: 'webpack',
    manager: 'yarn',
    main: 'webpack-dev-server',
    scripts: { serve: 'webpack serve' },
    dependencies: { webpack: '5', 'webpack-cli': '6', 'webpack-dev-server': '5', 'html-webpack-plugin': '5' },
    page: 'src/index.html',
    source: 'src/index.js',
    files: {
      'webpack.config.js': `const Html = require('html-webpack-plugin');
        module.exports = { mode: 'development', plugins: [new Html({ template: 'src/index.html' })] };`,
      'src/index.html': html('<main></main>'),
      'src/index.js': plainCounter,
    },
  },
  {
    name: 'SvelteKit',
    manager: 'bun',
    main: '@sveltejs/kit',
    scripts: { dev: 'vite dev' },
    dependencies: { '@sveltejs/kit': '2', '@sveltejs/vite-plugin-svelte': '7', svelte: '5', vite: '8' },
    manifest: { type: 'module' },
    page: 'src/app.html',
    source: 'src/routes/+page.svelte',
    files: {
      'svelte.config.js': 'export default {};',
      'vite.config.js': `import { sveltekit } from '@sveltejs/kit/vite'; export default { plugins: [sveltekit()] };`,
      'src/app.html':
        '<!doctype html><html><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>',
      'src/routes/+page.svelte': `<script>let clicks = $state(0);</script>
        <h1>First edition</h1><button onclick={() => clicks++}>Clicked {clicks}</button>`,
    },
  },
  {
    name: 'Next.js',
    manager: 'npm',
    main: 'next',
    scripts: { dev: 'next dev', start: 'next start' },
    dependencies: { next: '16', ...react },
    page: 'index.html',
    source: 'app/page.js',
    files: {
      'index.html': html('Not a page of the app'),
      'app/layout.js': 'export default function Layout({ children }) { return <html><body>{children}</body></html>; }',
      'app/page.js': `'use client';${reactCounter}`,
    },
  },
  {
    name: 'Astro',
    manager: 'npm',
    main: 'astro',
    scripts: { dev: 'astro dev' },
    dependencies: { astro: '5' },
    manifest: { type: 'module' },
    page: 'src/pages/about.html',
    source: 'src/counter.js',
    files: {
      'astro.config.mjs': 'export default {};',
      'src/pages/index.astro': '<h1>Home</h1>',
      'src/pages/about.html': html('<main></main><script type="module" src="/src/counter.js"></script>'),
      'src/counter.js': plainCounter,
    },
  },
  {
    name: 'Parcel',
    manager: 'npm',
    main: 'parcel',
    scripts: { start: 'parcel src/index.html' },
    dependencies: { parcel: '2' },
    // Parcel 2.16 cannot read any package.json with @lezer/lr 1.4.14.
    manifest: { overrides: { '@lezer/lr': '1.4.2' } },
    page: 'src/index.html',
    source: 'src/main.js',
    files: {
      'src/index.html': html('<main></main><script type="module" src="./main.js"></script>'),
      'src/main.js': plainCounter,
    },
  },
  {
    name: 'Nuxt',
    manager: 'npm',
    main: 'nuxt',
    scripts: { dev: 'nuxt dev' },
    dependencies: { nuxt: '~4.4' },
    manifest: { type: 'module' },
    page: 'index.html',
    source: 'app/app.vue',
    files: {
      'index.html': html('Not a page of the app'),
      'nuxt.config.ts': `export default defineNuxtConfig({ compatibilityDate: '2025-07-15', devtools: { enabled: false } });`,
      'app/app.vue': `<script setup>const clicks = ref(0);</script>
        <template><main><h1>First edition</h1><button @click="clicks++">Clicked {{ clicks }}</button></main></template>`,
    },
  },
  {
    name: 'Angular',
    manager: 'npm',
    main: '@angular/cli',
    scripts: { start: 'ng serve' },
    dependencies: {
      ...Object.fromEntries(
        ['build', 'cli', 'common', 'compiler', 'compiler-cli', 'core', 'platform-browser'].map((name) => [
          `@angular/${name}`,
          '21',
        ]),
      ),
      rxjs: '7',
      tslib: '2',
      typescript: '~5.9',
    },
    page: 'src/index.html',
    source: 'src/main.ts',
    files: {
      'angular.json': JSON.stringify({
        version: 1,
        projects: {
          app: {
            projectType: 'application',
            root: '',
            architect: {
              build: {
                builder: '@angular/build:application',
                options: {
                  browser: 'src/main.ts',
                  index: 'src/index.html',
                  tsConfig: 'tsconfig.json',
                  optimization: false,
                },
              },
              serve: { builder: '@angular/build:dev-server', options: { buildTarget: 'app:build' } },
            },
          },
        },
      }),
      'tsconfig.json': JSON.stringify({
        compilerOptions: { target: 'ES2022', module: 'preserve', experimentalDecorators: true, skipLibCheck: true },
        files: ['src/main.ts'],
      }),
      'src/index.html': html('<app-root></app-root>'),
      'src/main.ts': `import { Component, signal } from '@angular/core';
        import { bootstrapApplication } from '@angular/platform-browser';
        @Component({
          selector: 'app-root',
          template: '<h1>First edition</h1><button (click)="clicks.set(clicks() + 1)">Clicked {{ clicks() }}</button>',
        })
        export class App { clicks = signal(0); }
        bootstrapApplication(App);`,
    },
  },
  {
    name: 'Create React App',
    manager: 'npm',
    main: 'react-scripts',
    scripts: { start: 'react-scripts start' },
    dependencies: { 'react-scripts': '5', ...react },
    manifest: { browserslist: ['last 1 chrome version'] },
    page: 'public/index.html',
    source: 'src/Counter.js',
    files: {
      'public/index.html': html('<div id="root"></div>'),
      'src/Counter.js': reactCounter,
      'src/index.js': `import { createRoot } from 'react-dom/client';
        import Counter from './Counter';
        createRoot(document.getElementById('root')).render(<Counter />);`,
    },
  },
];
