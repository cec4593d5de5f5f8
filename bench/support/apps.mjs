// The real applications of `npm run test:apps`, which are written in TypeScript.
import { register } from 'tsx/esm/api';

const typescript = register({ namespace: 'apps' });
const load = (path) => typescript.import(`../../test/apps/${path}.ts`, import.meta.url);

export const { APPS } = await load('apps/index');
export const { PASSWORD, SESSION_OPTIONS, startApp, USER } = await load('support/app');
export const { Driver } = await load('support/driver');
export const { freePort } = await load('support/host');
export const { fromDebian, fromNpm, cached } = await load('support/install');
export const { runExported } = await load('../support/playwright-runner');

/** Runs an app on loopback, with fresh data, while `work` runs. */
export async function withApp(app, work) {
  const running = await startApp(app);
  return work(running).finally(running.stop);
}
