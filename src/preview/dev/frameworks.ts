export interface Framework {
  name: string;
  /** The names of its config files. */
  config?: RegExp;
  packages: string[];
  /** The programs that its packages install. */
  programs: string[];
}

const config = (name: string): RegExp => new RegExp(`^${name}\\.config\\.[cm]?[jt]s$`);

/** Those that are built on Vite or webpack come before them. */
export const FRAMEWORKS: readonly Framework[] = [
  { name: 'Next.js', config: config('next'), packages: ['next'], programs: ['next'] },
  { name: 'Nuxt', config: config('nuxt'), packages: ['nuxt', 'nuxt3', 'nuxi'], programs: ['nuxt', 'nuxi'] },
  { name: 'Astro', config: config('astro'), packages: ['astro'], programs: ['astro'] },
  { name: 'Angular', config: /^angular\.json$/, packages: ['@angular/cli', '@angular/core'], programs: ['ng'] },
  { name: 'SvelteKit', packages: ['@sveltejs/kit'], programs: ['svelte-kit'] },
  { name: 'Create React App', packages: ['react-scripts'], programs: ['react-scripts'] },
  { name: 'Parcel', packages: ['parcel', 'parcel-bundler'], programs: ['parcel'] },
  { name: 'Vite', config: config('vite'), packages: ['vite'], programs: ['vite'] },
  {
    name: 'webpack',
    config: /^webpack\.(?:config|dev|common)(?:\.\w+)?\.[cm]?[jt]s$/,
    packages: ['webpack', 'webpack-cli', 'webpack-dev-server'],
    programs: ['webpack', 'webpack-dev-server'],
  },
];

/** Whether the script runs one of the framework's programs; `echo next` and `node next.js` do not. */
export function runsFramework(script: string, framework: Framework): boolean {
  return script.split(/[;&|"']+/).some((part) => {
    const program = part.split(/\s+/).find((word) => !/^$|=|^-|^(?:npx|bunx|pnpm|yarn|exec|env|cross-env)$/.test(word));
    return framework.programs.includes(program?.split(/[\\/]/).at(-1) ?? '');
  });
}
