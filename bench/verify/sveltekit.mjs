import { execa } from 'execa';
import { cached } from '../support/apps.mjs';

const at = (path) => `src/routes/${path}`;
const [COUNTER, HEADER, HOME, STYLE] = ['Counter.svelte', 'Header.svelte', '+page.svelte', 'layout.css'].map(at);
const [GAME, ABOUT, RULES] = ['sverdle', 'about', 'sverdle/how-to-play'].map((folder) => at(`${folder}/+page.svelte`));
const SERVER = at('sverdle/+page.server.ts');
const TEMPLATE = ['--template', 'demo', '--types', 'ts', '--no-add-ons', '--install', 'npm'];

/** SvelteKit's demo on Vite. Its game keeps a random word in a cookie. Writes are answered from the recording. */
export const sveltekit = {
  name: 'sveltekit',
  async create({ run }) {
    const folder = await cached('sv@0.17.1', (into) =>
      execa('npx', ['--yes', 'sv@0.17.1', 'create', into, ...TEMPLATE]),
    );
    await run('cp', '--archive', `${folder}/.`, '.');
    return {};
  },

  async record(page, save) {
    await page.click(/button "Increase/);
    await page.click(/button "Decrease/);
    await page.click(/link "Sverdle/i);
    for (const letter of 'cra') await page.click(new RegExp(`button "${letter} ?"`));
    await page.press('n');
    await page.press('e');
    await page.click(/button "enter"/i);
    await save('play');
  },

  // biome-ignore format: one a line
  mistakes: [
    ['script crash', COUNTER, 'count.target -= 1', 'count.state.target -= 1'],
    ['server crash', SERVER, 'guesses: game.guesses,', 'guesses: game.state.guesses,'],
    ['server crash', ABOUT, "import { resolve } from '$app/paths';", ''],
    ['syntax error', RULES, '</h1>', '</h2>'],
    ['missing asset', HEADER, 'images/github.svg', 'images/git-hub.svg'],
    ['missing asset', HOME, 'srcset={welcome}', 'srcset="/welcome.webp"'],
    ['wrong number', COUNTER, 'count.target += 1', 'count.target += 2'],
    ['off by one', GAME, 'Array(6).keys()', 'Array(5).keys()'],
    ['off by one', GAME, 'currentGuess.length === 5', 'currentGuess.length === 4'],
    ['dead control', GAME, 'onkeydown={keydown}', ''],
    ['dead control', COUNTER, 'onclick={() => (count.target -= 1)}', 'onclick={() => count.target - 1}'],
    ['wrong address of a request', GAME, 'action="?/enter"', 'action="?/update"'],
    ['wrong field in a request', GAME, 'name="guess"', 'name="letter"'],
    ['extra field in a request', GAME, 'disabled={!current} ', ''],
    ['unwanted request', GAME, 'event.preventDefault();', ''],
    ['renamed field in an answer', SERVER, 'answers: game.answers,', 'results: game.answers,'],
    ['secret in an answer', SERVER, 'game.answers.length >= 6 ? game.answer : null', 'game.answer'],
    ['broken link', ABOUT, "resolve('/sverdle')", "resolve('/sverdel')"],
    ['wrong title', ABOUT, '<title>About</title>', '<title>Home</title>'],
    ['inverted condition', HEADER, "page.url.pathname === '/about'", "page.url.pathname !== '/about'"],
    ['lost label', COUNTER, ' aria-label="Decrease the counter by one"', ''],
    ['broken on a phone', STYLE, 'max-width: 48rem;', 'width: 48rem;'],
    ['unreadable text', STYLE, '--color-text: rgba(0, 0, 0, 0.7)', '--color-text: rgba(0, 0, 0, 0.07)'],
    ['wrong style', RULES, 'background: var(--color-theme-2);', 'background: var(--color-theme-1);'],
    ['wrong style', STYLE, '.visually-hidden {', '.visualy-hidden {'],
  ],

  // biome-ignore format: one a line
  harmless: [
    [COUNTER, 'count.target += 1', 'count.target = count.target + 1'],
    [COUNTER, '// handle negative numbers', '// The remainder of a negative number is negative.'],
    [GAME, 'Array.from(Array(6).keys())', '[0, 1, 2, 3, 4, 5]'],
    [GAME, 'currentGuess += key;', 'currentGuess = currentGuess.concat(key);'],
    [HEADER, '<nav>', '<nav data-testid="menu">'],
    [STYLE, '--color-theme-1: #ff3e00', '--color-theme-1: rgb(255 62 0)'],
    [SERVER, 'guesses: game.guesses,', 'guesses: [...game.guesses],'],
    [ABOUT, '<pre>npx sv create</pre>', "<pre>{'npx sv create'}</pre>"],
  ],
};
