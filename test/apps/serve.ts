// Starts one app on fresh data, until it is interrupted. Usage: npx tsx test/apps/serve.ts NAME
import { PASSWORD, startApp, USER } from './support/app.js';
import { SUITES } from './tasks/index.js';

const APPS = SUITES.map(({ app }) => app);
const app = APPS.find(({ name }) => name === process.argv[2]);
if (!app) throw new Error(`Name one of: ${APPS.map(({ name }) => name).join(', ')}.`);

// Exiting ends the app's processes and removes its data.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
const { url, folder } = await startApp(app);
console.log(
  Object.keys(app.pages)
    .map((path) => `${url}${path}`)
    .join('\n'),
);
console.log(app.signIn ? `Sign in as ${USER} with ${PASSWORD}.` : 'It has no login.', `Its data is in ${folder}.`);
