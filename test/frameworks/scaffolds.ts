/** How a project is made: by its framework's own scaffolder, or from the files that its manual lists. */
export type Scaffold = {
  manager: 'npm' | 'pnpm' | 'yarn' | 'bun';
  /** Takes out what would be fetched from the web: a pattern for each file. */
  webFonts?: Record<string, RegExp>;
  /** Run in the project's folder before it is installed, each as a program and its arguments. */
  steps?: string[];
} & ({ /** Arguments for `npx`, which make the folder `app`. */ npx: string } | { files: Record<string, string> });

const manifest = (content: object) => JSON.stringify({ name: 'app', private: true, ...content }, null, 2);

export const scaffolds = {
  'vite-react': { manager: 'npm', npx: 'create-vite@9 app --template react-ts --no-interactive' },
  'vite-express': {
    manager: 'npm',
    npx: 'create-vite@9 app --template react-ts --no-interactive',
    steps: ['npm install express@5 concurrently@9'],
  },
  'pnpm-monorepo': {
    manager: 'pnpm',
    files: {
      'package.json': manifest({ scripts: { dev: 'pnpm -r --parallel dev' } }),
      'pnpm-workspace.yaml': 'packages:\n  - apps/*\n  - packages/*\n',
      'apps/api/package.json': manifest({ name: 'api', scripts: { dev: 'node index.js' } }),
      'apps/api/index.js': `const server = require('node:http').createServer((request, response) => response.end('API'));
server.listen(0, () => console.log('Listening on port ' + server.address().port));\n`,
      'packages/words/package.json': manifest({ name: '@shop/words', type: 'module', main: 'index.js' }),
      'packages/words/index.js': `export const word = () => 'First';\n`,
    },
    steps: [
      'npx --yes create-vite@9 apps/web --template react-ts --no-interactive',
      'pnpm --filter web add @shop/words@workspace:*',
    ],
  },
  next: {
    manager: 'npm',
    npx: 'create-next-app@16 app --yes --skip-install --disable-git',
    webFonts: {
      'app/layout.tsx': /^import .*"next\/font\/google";\n|^const geist[^;]*;\n\n|\$\{geist\w+\.variable\} ?/gm,
    },
  },
  // Later releases need Node 22.
  vue: { manager: 'npm', npx: 'create-vue@3.22.0 app --default' },
  sveltekit: { manager: 'npm', npx: 'sv@0.17 create app --template minimal --types ts --no-add-ons --no-install' },
  angular: { manager: 'npm', npx: '@angular/cli@21.2.31 new app --defaults --skip-git --skip-install' },
  webpack: { manager: 'npm', npx: 'create-webpack-app@2 init app --force' },
  'create-react-app': { manager: 'npm', npx: 'create-react-app@5 app' },
  // The scaffolders of Astro and Nuxt download their templates from GitHub, and these tests use the npm registry alone.
  astro: {
    manager: 'pnpm',
    files: {
      'package.json': manifest({ type: 'module', scripts: { dev: 'astro dev' }, dependencies: { astro: '5' } }),
      'astro.config.mjs': `import { defineConfig } from 'astro/config';\n\nexport default defineConfig({});\n`,
      'src/pages/index.astro': '<html lang="en">\n  <body>\n    <h1>Astro</h1>\n  </body>\n</html>\n',
    },
  },
  nuxt: {
    manager: 'bun',
    files: {
      'package.json': manifest({ type: 'module', scripts: { dev: 'nuxt dev' }, dependencies: { nuxt: '~4.4' } }),
      'nuxt.config.ts': `export default defineNuxtConfig({ compatibilityDate: '2025-07-15' });\n`,
      'app/app.vue': '<template>\n  <h1>Nuxt</h1>\n</template>\n',
    },
  },
  parcel: {
    manager: 'yarn',
    files: {
      'package.json': manifest({
        source: 'src/index.html',
        scripts: { start: 'parcel' },
        devDependencies: { parcel: '2' },
        // Parcel 2.16 cannot read any package.json with @lezer/lr 1.4.14.
        resolutions: { '@lezer/lr': '1.4.2' },
      }),
      'src/index.html': '<!doctype html>\n<h1>Parcel</h1>\n<script type="module" src="app.js"></script>\n',
      'src/app.js': '',
    },
  },
} satisfies Record<string, Scaffold>;

export type ScaffoldName = keyof typeof scaffolds;
