import type { CDPSession, Page } from 'playwright-core';
import { z } from 'zod';
import { messageOf } from '../../common/failure.js';
import type { LiveInput } from '../../common/live-view-protocol.js';
import { Mutex } from '../../common/mutex.js';
import { deferred, ignore } from '../../common/waiting.js';
import { copySelection, pasteText } from './clipboard.js';
import type { LiveViewPrompts } from './prompts.js';

const point = { x: z.number(), y: z.number() };
/** Keys that open the list of a select, or a picker. */
const OPENING_KEYS = [' ', 'Enter', 'ArrowDown', 'ArrowUp', 'F4'];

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
  }),
]);

/** Plays the person's input on a page, in order. */
export class InputForwarder {
  readonly #page: Page;
  readonly #keys = new Set<string>();
  readonly #buttons = new Set<'left' | 'middle' | 'right'>();
  readonly #session: CDPSession;
  readonly #prompts: LiveViewPrompts;
  readonly #onCopy: (text: string) => void;
  readonly #mutex = new Mutex();
  #dialogOpened = deferred();
  #lastQueued: { input: LiveInput } | undefined;

  constructor(page: Page, session: CDPSession, prompts: LiveViewPrompts, onCopy: (text: string) => void) {
    this.#page = page;
    this.#session = session;
    this.#prompts = prompts;
    this.#onCopy = onCopy;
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
      if (input.type === 'down') this.#prompts.clear();
      // The page confirms an input that raises a dialog only when that has closed.
      await Promise.race([this.#perform(input), this.#dialogOpened.promise]);
      const mayOpen = input.type === 'up' || (input.type === 'keyup' && OPENING_KEYS.includes(input.key));
      if (mayOpen && !this.#prompts.hasDialog) this.#prompts.findOpenField().catch(ignore);
    });
  }

  noteDialog(): void {
    this.#dialogOpened.resolve();
    this.#dialogOpened = deferred();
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
    if ('x' in input) await mouse.move(input.x, input.y);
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
        return this.#keys.delete(input.key) ? keyboard.up(input.key) : undefined;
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
        return this.#onCopy(await copySelection(this.#page, input.type));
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
