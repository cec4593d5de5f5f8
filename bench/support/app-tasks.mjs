// Tasks on the real applications that every contender can do: links, buttons and plain fields, found by role and name.
import assert from 'node:assert/strict';
import { refOf } from '../contenders/index.mjs';
import { PASSWORD, USER } from './apps.mjs';

const PATIENCE_MS = 10_000;

/** The contenders differ in the spaces and marks around a name, so only its start is given. */
const named = (role, name) => `${role} " ?${name}[^"\\n]*"`;
const exactly = (role, name) => `${role} " ?${name} ?"`;

/** `queries` are what a model that knows its task would ask of the first page. */
const open = (path, shows, ...queries) => ({ path, shows, queries });
const click = (control, shows) => ({ control, shows, act: (driver, ref) => driver.click(ref) });
const fill = (control, text) => ({ control, text, act: (driver, ref) => driver.fill(ref, text) });
const signIn = (path, shows) => [
  open(path, 'Password'),
  fill(named('textbox', 'Username'), USER),
  { control: named('textbox', 'Password'), shows, act: (driver, ref) => driver.enter(ref, PASSWORD, 'PASSWORD') },
];

/** `id` is new for each run. A step's `shows` is the text by which a model would know that it has worked. */
export const APP_TASKS = {
  gitea: {
    signIn: signIn('/user/login', 'contributions in the last 12 months'),
    tasks: {
      'file an issue and close it': {
        steps: (id) => [
          open('/ann/shop/pulls/1/files', 'prices.py', 'Issues'),
          click(named('link', 'Issues \\d'), 'New Issue'),
          click(exactly('link', 'New Issue'), 'Create Issue'),
          fill(exactly('textbox', 'Title'), `Paid twice ${id}`),
          fill(exactly('textbox', 'Leave a comment'), 'Open the cart, and press Pay twice.'),
          click(exactly('button', 'Create Issue'), 'Close Issue'),
          click(exactly('button', 'Close Issue'), 'closed this issue'),
        ],
        async judge({ shop }, id) {
          const issue = (await shop('/issues?state=closed')).find(({ title }) => title === `Paid twice ${id}`);
          assert.equal(issue?.body, 'Open the cart, and press Pay twice.');
        },
      },
      'find a file and read it': {
        steps: () => [
          open('/ann/shop', 'config.yml', 'src'),
          click(exactly('link', 'src'), 'prices.py'),
          click(exactly('link', 'prices.py'), '6 lines'),
        ],
      },
    },
  },
  wordpress: {
    signIn: signIn('/wp-login.php', 'At a Glance'),
    tasks: {
      'change a setting': {
        steps: (id) => [
          open('/wp-admin/edit.php', 'Spring sale', 'Settings'),
          click(exactly('link', 'Settings'), 'Tagline'),
          fill(exactly('textbox', 'Tagline'), `Light ${id}`),
          click(exactly('button', 'Save Changes'), 'Settings saved'),
        ],
        async judge({ sql }, id) {
          const rows = await sql("SELECT option_value FROM wp_options WHERE option_name = 'blogdescription'");
          assert.deepEqual(rows, [[`Light ${id}`]]);
        },
      },
      'add a category': {
        steps: (id) => [
          open('/wp-admin/edit-tags.php?taxonomy=category', 'Add New Category', 'Add New Category', 'textbox "Name"'),
          fill(exactly('textbox', 'Name'), `Lamps ${id}`),
          click(exactly('button', 'Add New Category'), `lamps-${id}`),
        ],
        judge: async ({ sql }, id) =>
          assert.deepEqual(await sql(`SELECT name FROM wp_terms WHERE slug = 'lamps-${id}'`), [[`Lamps ${id}`]]),
      },
    },
  },
  tiddlywiki: {
    tasks: {
      'follow links and look up a value': {
        steps: () => [
          open('/', 'Running the shop', 'Returns'),
          click(exactly('link', 'Returns'), '14 days'),
          click(exactly('link', 'Suppliers'), 'Messing AS'),
        ],
      },
    },
  },
  maildev: {
    tasks: {
      'read a code in a message': {
        steps: () => [
          open('/', 'Invoice 17', 'sign-in code'),
          click(named('button', '[^"\\n]*Your sign-in code'), '481 516'),
        ],
      },
    },
  },
};

/** Returns all that a model would have read. */
export async function perform(driver, url, steps) {
  const texts = [];
  driver.earlier ??= [];
  // A result may say that a part of the page is as before, and a model then uses the refs that it has read.
  const read = () => [...(texts.some((text) => text.includes('as before')) ? driver.earlier : []), ...texts].join('\n');
  for (const { path, control, act, ...step } of steps) {
    const [query, ...moreQueries] = (driver.contender?.usesQuery && step.queries) || [];
    const shows = query ?? step.shows;
    texts.push(await (path ? driver.open(`${url}${path}`, query) : act(driver, refOf(driver, read(), control))));
    for (const end = performance.now() + PATIENCE_MS; shows && !texts.at(-1).includes(shows); ) {
      if (performance.now() > end) throw new Error(`"${shows}" did not appear in:\n${texts.at(-1)}`);
      texts.push(await driver.read());
    }
    for (const more of moreQueries) texts.push(await driver.read(more));
  }
  driver.earlier.push(...texts);
  return texts;
}
