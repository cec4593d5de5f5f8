import type { CDPSession, Page } from 'playwright-core';
import { z } from 'zod';
import { messageOf } from '../../common/failure.js';
import { type LiveInput, MAX_FILES_MB } from '../../common/live-view-protocol.js';
import { Mutex } from '../../common/mutex.js';
import { deferred, ignore } from '../../common/waiting.js';
import { copySelection, pasteText } from './clipboard.js';
import type { LiveViewPrompts } from './prompts.js';

const point = { x: z.number(), y: z.number() };
/** Keys that open the list of a select, or a picker. */
const OPENING_KEYS = [' ', 'Enter', 'ArrowDown', 'ArrowUp', 'F4'];
const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];
const SUGGESTING_KEY = /^(?:.|Backspace|Delete|ArrowDown)$/u;

const files = z
  .array(z.object({ name: z.string().min(1), mediaType: z.string(), data: z.base64() }))
  .refine(
    (all) => all.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0) <= MAX_FILES_MB * 2 ** 20,
    `choose at most ${MAX_FILES_MB} MB in all`,
  );

export const inputSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('move'), ...point }),
  z.object({
    type: z.enum(['down', 'up']),
    ...point,
    button: z.enum(['left', 'middle', 'right']).optional(),
    clickCount: z.number().int().min(0).optional(),
  }),
  z.object({ type: z.literal('wheel'), ...point, deltaX: z.number(), deltaY: z.number() }),
  z.object({ type: z.enum(['keydown', 'keyup']), key: z.string().min(1) }),
  z.object({ type: z.enum(['text', 'composition', 'paste']), text: z.string() }),
  z.object({ type: z.enum(['copy', 'cut', 'release']) }),
  z.object({
    type: z.literal('answer'),
    accept: z.boolean(),
    text: z.string().optional(),
    index: z.int().min(0).optional(),
    files: files.optional(),
  }),
]);

interface ForwarderHooks {
  onCopy(text: string): void;
  /** Each input waits for this first of all. */
  whenReady(): Promise<void>;
  /** A press then waits for this, with the pointer in its place. */
  beforePress(mayOpenField: boolean): Promise<void>;
}

/** Plays the person's input on a page, in order. */
export class InputForwarder {
  readonly #page: Page;
  readonly #keys = new Set<string>();
  readonly #buttons = new Set<'left' | 'middle' | 'right'>();
  readonly #session: CDPSession;
  readonly #prompts: LiveViewPrompts;
  readonly #hooks: ForwarderHooks;
  readonly #mutex = new Mutex();
  #dialogOpened = deferred();
  #lastQueued: { input: LiveInput } | undefined;

  constructor(page: Page, session: CDPSession, prompts: LiveViewPrompts, hooks: ForwarderHooks) {
    this.#page = page;
    this.#session = session;
    this.#prompts = prompts;
    this.#hooks = hooks;
  }

  /** While a dialog is open, only its answer counts. Other input would reach the page once it closed. */
  async perform(input: LiveInput): Promise<void> {
    if (input.type === 'answer') return this.#prompts.answer(input);
    const last = this.#lastQueued;
    // Moves would pile up behind a slow page, so one that still waits gives way to the next.
    if (input.type === 'move' && last?.input.type === 'move') return void Object.assign(last, { input });
    const queued = { input };
    this.#lastQueued = queued;
    await this.#mutex.run(async () => {
      if (this.#lastQueued === queued) this.#lastQueued = undefined;
      const { input } = queued;
      if (this.#prompts.hasDialog) return;
      // That key went down elsewhere, such as in a prompt that it answered.
      if (input.type === 'keyup' && !this.#keys.has(input.key)) return;
      if (input.type === 'down') this.#prompts.closeField();
      // The page confirms an input that raises a dialog only when that has closed.
      await Promise.race([this.#perform(input), this.#dialogOpened.promise]);
      if (!this.#prompts.hasDialog) this.#findPrompts(input).catch(ignore);
    });
  }

  noteDialog(): void {
    this.#dialogOpened.resolve();
    this.#dialogOpened = deferred();
  }

  async #findPrompts(input: LiveInput): Promise<unknown> {
    const prompts = this.#prompts;
    switch (input.type) {
      case 'up':
        return Promise.all([prompts.findOpenField(), prompts.findSuggestions(':hover')]);
      case 'keyup':
        return OPENING_KEYS.includes(input.key) && prompts.findOpenField();
      case 'keydown':
        if (SUGGESTING_KEY.test(input.key)) return prompts.findSuggestions();
        return MODIFIERS.includes(input.key) || prompts.closeSuggestions();
      case 'text':
      case 'paste':
      case 'cut':
        return prompts.findSuggestions();
    }
  }

  /** The page's keyboard is the agent's too, so a Shift left down would change all that it types. */
  async #release(): Promise<void> {
    const [keys, buttons] = [[...this.#keys], [...this.#buttons]];
    this.#keys.clear();
    this.#buttons.clear();
    for (const key of keys) await this.#page.keyboard.up(key);
    for (const button of buttons) await this.#page.mouse.up({ button });
  }

  async #perform(input: LiveInput): Promise<void> {
    const { mouse, keyboard } = this.#page;
    await this.#hooks.whenReady();
    if ('x' in input) await mouse.move(input.x, input.y);
    if (input.type === 'down') await this.#hooks.beforePress(true);
    if (input.type === 'keydown') await this.#hooks.beforePress(OPENING_KEYS.includes(input.key));
    switch (input.type) {
      case 'down':
      case 'up': {
        const { button = 'left', clickCount } = input;
        this.#buttons[input.type === 'down' ? 'add' : 'delete'](button);
        return mouse[input.type]({ button, clickCount: clickCount || 1 });
      }
      case 'wheel':
        return mouse.wheel(input.deltaX, input.deltaY);
      case 'keydown':
        return this.#press(input.key);
      case 'keyup':
        this.#keys.delete(input.key);
        return keyboard.up(input.key);
      case 'text':
        return keyboard.insertText(input.text);
      case 'composition': {
        const end = input.text.length;
        await this.#session.send('Input.imeSetComposition', {
          text: input.text,
          selectionStart: end,
          selectionEnd: end,
        });
        return;
      }
      case 'paste':
        return pasteText(this.#page, input.text);
      case 'copy':
      case 'cut':
        return this.#hooks.onCopy(await copySelection(this.#page, input.type));
      case 'release':
        return this.#release();
    }
  }

  async #press(key: string): Promise<void> {
    try {
      this.#keys.add(key);
      await this.#page.keyboard.down(key);
    } catch (error) {
      this.#keys.delete(key);
      // Playwright knows the keys of a US keyboard. Other letters go in as text; keys such as "Dead" do nothing.
      if (!messageOf(error).includes('Unknown key')) throw error;
      if ([...key].length === 1) await this.#page.keyboard.insertText(key);
    }
  }
}
