import type { Page } from 'playwright-core';
import { z } from 'zod';
import { messageOf } from '../../common/failure.js';
import { Mutex } from '../../common/mutex.js';

/** Something that the person did. `key` is a `KeyboardEvent.key`; `text` is for pasting and input methods. */
export type LiveInput =
  | { type: 'move'; x: number; y: number }
  | { type: 'down' | 'up'; x: number; y: number; button?: 'left' | 'middle' | 'right'; clickCount?: number }
  | { type: 'wheel'; x: number; y: number; deltaX: number; deltaY: number }
  | { type: 'keydown' | 'keyup'; key: string }
  | { type: 'text'; text: string };

const point = { x: z.number(), y: z.number() };
export const inputSchema: z.ZodType<LiveInput> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('move'), ...point }),
  z.object({
    type: z.enum(['down', 'up']),
    ...point,
    button: z.enum(['left', 'middle', 'right']).optional(),
    clickCount: z.number().int().min(0).optional(),
  }),
  z.object({ type: z.literal('wheel'), ...point, deltaX: z.number(), deltaY: z.number() }),
  z.object({ type: z.enum(['keydown', 'keyup']), key: z.string().min(1) }),
  z.object({ type: z.literal('text'), text: z.string() }),
]);

/** Plays the person's input on a page, in order. */
export class InputForwarder {
  readonly #page: Page;
  readonly #keys = new Set<string>();
  readonly #buttons = new Set<'left' | 'middle' | 'right'>();
  readonly #turns = new Mutex();

  constructor(page: Page) {
    this.#page = page;
  }

  perform(input: LiveInput): Promise<void> {
    return this.#turns.run(() => this.#perform(input));
  }

  /** The page's keyboard is the agent's too, so a Shift left down would change all that it types. */
  release(): Promise<void> {
    return this.#turns.run(async () => {
      for (const key of this.#keys) await this.#page.keyboard.up(key);
      for (const button of this.#buttons) await this.#page.mouse.up({ button });
    });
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
    }
  }

  async #press(key: string): Promise<void> {
    try {
      await this.#page.keyboard.down(key);
      this.#keys.add(key);
    } catch (error) {
      // Playwright knows the keys of a US keyboard. Other letters go in as text; keys such as "Dead" do nothing.
      if (!messageOf(error).includes('Unknown key')) throw error;
      if ([...key].length === 1) await this.#page.keyboard.insertText(key);
    }
  }
}
