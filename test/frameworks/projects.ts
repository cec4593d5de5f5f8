import type { ScaffoldName } from './scaffolds.js';

/**
 * A scaffolded project, and the feature that a test writes into it once it is open: a page that says "First edition",
 * a button that counts clicks, and a button that throws. The rule `.edition` colours the heading.
 */
export interface Project {
  name: string;
  framework: string;
  scaffold: ScaffoldName;
  /** The package whose version goes in the table. */
  main: string;
  /** What the project shows as it was made. */
  welcome: string;
  files: Record<string, string>;
  /** The file with the heading, the one that throws, and the one with the rule. */
  heading: string;
  script?: string;
  styles?: string;
  /** The component's file that holds the heading, if the project has components. */
  component?: string;
}

const CSS = `/* The counter */

h1 {
  margin: 0;
}

.edition {
  color: rgb(1, 2, 3);
}
`;

const FAIL = `// Comments and blank lines go when this is compiled, so the lines move.


function fail() {
  throw new Error('Out of stock');
}`;

const plain = `${FAIL}

let clicks = 0;
document.body.innerHTML = '<h1 class="edition">First edition</h1><button>Clicked 0</button><button>Fail</button>';
const [counter, failing] = document.querySelectorAll('button');
counter.onclick = () => { counter.textContent = 'Clicked ' + ++clicks; };
failing.onclick = fail;
`;

const react = (sheet: string) => `import { useState } from 'react';
import './${sheet}';

${FAIL}

export default function Counter() {
  const [clicks, setClicks] = useState(0);
  return (
    <main>
      <h1 className="edition">First edition</h1>
      <button onClick={() => setClicks(clicks + 1)}>Clicked {clicks}</button>
      <button onClick={fail}>Fail</button>
    </main>
  );
}
`;

const vue = `<template>
  <main>
    <h1 class="edition">First edition</h1>
    <button @click="clicks++">Clicked {{ clicks }}</button>
    <button @click="fail">Fail</button>
  </main>
</template>

<script setup>
import { ref } from 'vue';

const clicks = ref(0);
${FAIL}
</script>

<style scoped>
${CSS}</style>
`;

const svelte = `<script lang="ts">
let clicks: number = $state(0);
${FAIL}
</script>

<h1 class="edition">First edition</h1>
<button onclick={() => clicks++}>Clicked {clicks}</button>
<button onclick={fail}>Fail</button>

<style>
${CSS}</style>
`;

const astro = `<html lang="en">
<body>
<h1 class="edition">First edition</h1>
<button>Clicked 0</button>
<button>Fail</button>
<script>
${FAIL}

let clicks = 0;
const [counter, failing] = document.querySelectorAll('button');
counter.onclick = () => { counter.textContent = 'Clicked ' + ++clicks; };
failing.onclick = fail;
</script>
<style>
${CSS}</style>
</body>
</html>
`;

const angular = `import { Component, signal } from '@angular/core';

${FAIL}

@Component({ selector: 'app-root', templateUrl: './app.html', styleUrl: './app.css' })
export class App {
  protected readonly clicks = signal(0);
  protected readonly fail = fail;
}
`;

const angularTemplate = `<h1 class="edition">First edition</h1>
<button (click)="clicks.set(clicks() + 1)">Clicked {{ clicks() }}</button>
<button (click)="fail()">Fail</button>
`;

/** A component that is one file, with its styles in it or beside it. */
const component = (path: string, content: string, styles?: string) => ({
  files: { ...(styles && { [styles]: CSS }), [path]: content },
  heading: path,
  component: path,
  styles,
});

export const projects: Project[] = [
  {
    name: 'Vite, React',
    framework: 'Vite',
    scaffold: 'vite-react',
    main: 'vite',
    welcome: 'Get started',
    ...component('src/App.tsx', react('App.css'), 'src/App.css'),
  },
  {
    name: 'Next.js',
    framework: 'Next.js',
    scaffold: 'next',
    main: 'next',
    welcome: 'To get started',
    ...component('app/page.tsx', `'use client';\n${react('page.css')}`, 'app/page.css'),
  },
  {
    name: 'Vite, Vue',
    framework: 'Vite',
    scaffold: 'vue',
    main: 'vue',
    welcome: 'You did it!',
    ...component('src/App.vue', vue),
  },
  {
    name: 'SvelteKit',
    framework: 'SvelteKit',
    scaffold: 'sveltekit',
    main: '@sveltejs/kit',
    welcome: 'Welcome to SvelteKit',
    ...component('src/routes/+page.svelte', svelte),
  },
  {
    name: 'Angular',
    framework: 'Angular',
    scaffold: 'angular',
    main: '@angular/core',
    welcome: 'Hello, app',
    files: { 'src/app/app.css': CSS, 'src/app/app.ts': angular, 'src/app/app.html': angularTemplate },
    heading: 'src/app/app.html',
    script: 'src/app/app.ts',
    styles: 'src/app/app.css',
    component: 'src/app/app.html',
  },
  {
    name: 'webpack',
    framework: 'webpack',
    scaffold: 'webpack',
    main: 'webpack-dev-server',
    welcome: 'Hello world!',
    // As scaffolded, it has no loader for style sheets.
    files: {
      'index.html': `<!doctype html>\n<html>\n<head>\n<style>\n${CSS}</style>\n</head>\n<body></body>\n</html>\n`,
      'src/index.js': plain,
    },
    heading: 'src/index.js',
    styles: 'index.html',
  },
  {
    name: 'Create React App',
    framework: 'Create React App',
    scaffold: 'create-react-app',
    main: 'react-scripts',
    welcome: 'Learn React',
    ...component('src/App.js', react('App.css'), 'src/App.css'),
  },
  {
    name: 'Astro',
    framework: 'Astro',
    scaffold: 'astro',
    main: 'astro',
    welcome: '# Astro',
    ...component('src/pages/index.astro', astro),
  },
  {
    name: 'Nuxt',
    framework: 'Nuxt',
    scaffold: 'nuxt',
    main: 'nuxt',
    welcome: '# Nuxt',
    ...component('app/app.vue', vue),
  },
  {
    name: 'Parcel',
    framework: 'Parcel',
    scaffold: 'parcel',
    main: 'parcel',
    welcome: '# Parcel',
    files: { 'src/app.css': CSS, 'src/app.js': `import './app.css';\n${plain}` },
    heading: 'src/app.js',
    styles: 'src/app.css',
  },
];
