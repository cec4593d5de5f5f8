import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { refOf } from '../support/session.js';
import { copyOfProject, placeOf, sessionIn, writeFiles } from './install.js';

const SIGNUP = `'use client';
import { useState } from 'react';
import './signup.css';
import './theme.css';

interface User {
  profile?: { name: string };
}

export default function Signup() {
  const [message, setMessage] = useState('');
  const user: User = {};

  async function submit() {
    const response = await fetch('/api/signup', { method: 'POST', body: JSON.stringify({ email: 'ann' }) });
    setMessage(response.ok ? 'Welcome' : 'Something went wrong');
  }

  async function loadPlans() {
    const { plans } = await (await fetch('/api/plans')).json();
    setMessage(plans.join(', '));
  }

  return (
    <main>
      <button className="submit primary" onClick={submit}>Sign up</button>
      <button onClick={loadPlans}>Plans</button>
      <button onClick={() => setMessage(user.profile!.name)}>Greet</button>
      <p>{message}</p>
    </main>
  );
}
`;

const GREETING = `'use client';

export default function Greeting() {
  return <p id="greeting">{typeof window === 'undefined' ? 'Made on the server' : 'Made in the browser'}</p>;
}
`;

const REFUSAL = { error: 'email needs an at sign' };
const PLANS = { data: { tiers: ['free', 'team'] } };

const shared = (folder: string) => ({
  [`${folder}/Signup.tsx`]: SIGNUP,
  [`${folder}/Greeting.tsx`]: GREETING,
  [`${folder}/signup.css`]: '/* The form */\n.submit {\n  color: rgb(0, 0, 255);\n}\n',
  [`${folder}/theme.css`]: '/* The theme */\n\n\n.primary {\n  color: rgb(255, 0, 0);\n}\n',
});

async function viteApp(root: string) {
  const json = (status: number, body: object) => (_request, response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const api = await serve({ '/api/signup': json(422, REFUSAL), '/api/plans': json(200, PLANS) });
  const config = readFileSync(join(root, 'vite.config.ts'), 'utf8');
  return {
    ...shared('src'),
    'vite.config.ts': config.replace('plugins:', `server: { proxy: { '/api': '${api.url}' } },\n  $&`),
    'src/App.tsx': `export { default } from './Signup';\n`,
    // As a prerendering step would leave it.
    'greeting.html': `<!doctype html><div id="root"><p id="greeting">Made on the server</p></div><script type="module" src="/src/hydrate.tsx"></script>`,
    'src/hydrate.tsx': `import { hydrateRoot } from 'react-dom/client';\nimport Greeting from './Greeting';\n\nhydrateRoot(document.getElementById('root')!, <Greeting />);\n`,
  };
}

async function nextApp() {
  return {
    ...shared('app'),
    'app/page.tsx': `export { default } from './Signup';\n`,
    'app/greeting/page.tsx': `export { default } from '../Greeting';\n`,
    'app/api/signup/route.ts': `export const POST = () => Response.json(${JSON.stringify(REFUSAL)}, { status: 422 });\n`,
    'app/api/plans/route.ts': `export const GET = () => Response.json(${JSON.stringify(PLANS)});\n`,
  };
}

// A fault's calls include the one that shows it. Each later call uses only what an earlier one said.
test.for([
  ['Vite', 'vite-react', 'src', viteApp],
  ['Next.js', 'next', 'app', nextApp],
] as const)('on %s, five faults are traced in at most three calls each', async ([, scaffold, folder, app]) => {
  const root = await copyOfProject(scaffold);
  const files: Record<string, string> = await app(root);
  await writeFiles(root, files);
  const place = (file: string, text: string) => placeOf(files, `${folder}/${file}`, text);
  const session = await sessionIn(root);
  const { pageId } = await session.openLocalPreview({ path: '.' });
  const call = async (tool: string, args: object = {}) => (await session.call(tool, { pageId, ...args })).text;
  /** On a fresh page, since an error's overlay may cover the last one. */
  const button = async (name: string) => refOf(await call('navigate_page', { type: 'reload' }), `button "${name}"`);
  const requestId = (text: string, path: string) =>
    text
      .split('\n')
      .findLast((line) => line.includes(path))
      ?.match(/\br\d+\b/)?.[0];

  const colour = await call('inspect_element', { ref: await button('Sign up'), css: ['color'] });
  expect.soft(colour, 'the rule that wins').toMatch(place('theme.css', '.primary'));
  expect.soft(colour, 'the rule that loses').toMatch(place('signup.css', '.submit'));

  const refused = await call('click_element', { ref: await button('Sign up') });
  expect.soft(refused, 'a 422').toContain('422');
  expect.soft(await call('read_network', { id: requestId(refused, '/api/signup') }), 'a 422').toContain(REFUSAL.error);

  const thrown = await call('click_element', { ref: await button('Greet') });
  expect.soft(thrown, 'a runtime error').toMatch(place('Signup.tsx', 'user.profile!.name'));
  expect.soft(thrown, 'its line of source').toContain('user.profile!.name');

  const misshapen = await call('click_element', { ref: await button('Plans') });
  expect.soft(misshapen, 'a 200 of the wrong shape').toMatch(place('Signup.tsx', 'plans.join'));
  const id = requestId(await call('read_network', { query: 'plans' }), '/api/plans');
  expect.soft(await call('read_network', { id }), 'its body').toContain('"tiers"');

  const { text: opened } = await session.openLocalPreview({ path: '.', route: '/greeting' });
  expect.soft(opened, 'a hydration mismatch').toMatch(/hydrat/i);
  const logged = await call('read_console', { level: 'error', query: 'hydrat' });
  expect.soft(logged, 'its component and both texts').toMatch(/<Greeting.*Made in the browser.*Made on the server/s);
  const element = await call('inspect_element', { selector: '#greeting' });
  expect.soft(element, 'its line').toMatch(place('Greeting.tsx', 'typeof window'));
});
