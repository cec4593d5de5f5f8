export interface Framework {
  name: string;
  /** The names of its config files. */
  config?: RegExp;
  packages: string[];
  /** The programs that its packages install. */
  programs: string[];
  /** The commands that run its dev server, without their flags. */
  devCommands: string[];
  /** It also serves as the asset builder of a back end, and then has no pages. */
  isBundler?: boolean;
}

const VITE_DEV = ['vite', 'vite dev', 'vite serve'];

const config = (name: string): RegExp => new RegExp(`^${name}\\.config\\.[cm]?[jt]s$`);

/** Those that are built on Vite or webpack come before them. */
export const FRAMEWORKS: readonly Framework[] = [
  {
    name: 'Next.js',
    config: config('next'),
    packages: ['next'],
    programs: ['next'],
    devCommands: ['next', 'next dev'],
  },
  {
    name: 'Nuxt',
    config: config('nuxt'),
    packages: ['nuxt', 'nuxt3', 'nuxi'],
    programs: ['nuxt', 'nuxi'],
    devCommands: ['nuxt dev', 'nuxi dev'],
  },
  { name: 'Astro', config: config('astro'), packages: ['astro'], programs: ['astro'], devCommands: ['astro dev'] },
  {
    name: 'Angular',
    config: /^angular\.json$/,
    packages: ['@angular/cli', '@angular/core'],
    programs: ['ng'],
    devCommands: ['ng serve', 'ng s', 'ng dev'],
  },
  { name: 'SvelteKit', packages: ['@sveltejs/kit'], programs: ['svelte-kit'], devCommands: VITE_DEV },
  {
    name: 'Create React App',
    packages: ['react-scripts'],
    programs: ['react-scripts'],
    devCommands: ['react-scripts start'],
  },
  {
    name: 'Parcel',
    packages: ['parcel', 'parcel-bundler'],
    programs: ['parcel'],
    devCommands: ['parcel', 'parcel serve'],
    isBundler: true,
  },
  {
    name: 'Vite',
    config: config('vite'),
    packages: ['vite'],
    programs: ['vite'],
    devCommands: VITE_DEV,
    isBundler: true,
  },
  {
    name: 'webpack',
    config: /^webpack\.(?:config|dev|common)(?:\.\w+)?\.[cm]?[jt]s$/,
    packages: ['webpack', 'webpack-cli', 'webpack-dev-server'],
    programs: ['webpack', 'webpack-dev-server'],
    devCommands: ['webpack serve', 'webpack-dev-server'],
    isBundler: true,
  },
];

/** Whether the script runs one of the framework's programs; `echo next` and `node next.js` do not. */
export function runsFramework(script: string, framework: Framework): boolean {
  return script.split(/[;&|"']+/).some((part) => {
    const program = part.split(/\s+/).find((word) => !/^$|=|^-|^(?:npx|bunx|pnpm|yarn|exec|env|cross-env)$/.test(word));
    return framework.programs.includes(program?.split(/[\\/]/).at(-1) ?? '');
  });
}
