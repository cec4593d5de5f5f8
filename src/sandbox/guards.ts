import type { ElementHandle, Locator } from 'playwright-core';
import { denial, type ToolFailure } from '../common/failure.js';

/** What the sandbox needs to know of the policy and the tab. A guard refuses by throwing a `ToolFailure`. */
export interface Guards {
  /** Whether the domain rules allow an http, https, ws or wss URL. */
  allows(url: string): boolean;
  /** Whether the agent may see what a document at this URL holds. */
  mayShow(url: string): boolean;
  /** The real path of a file that may be read, or written. */
  resolvePath(path: string, use: 'read' | 'write'): Promise<string>;
  locatorFor(ref: string): Promise<Locator>;
  isProtected(element: ElementHandle): Promise<boolean>;
  /** Throws if the focus is in a closed frame. */
  focusIsProtected(): Promise<boolean>;
  hasFilledProtectedField(): Promise<boolean>;
  /** Resolves once the person is not in control of the browser. */
  agentsTurn(): Promise<void>;
  /** Removes known secrets from text, before the code can transform them. */
  redact(text: string): string;
  /** Awaited before each call that may change the page. */
  beforeChange(): Promise<void>;
  /** Whether the code has done anything that the page may still be reacting to. */
  hasActed(): boolean;
}

export function filledFieldDenial(): ToolFailure {
  return denial(
    'protected_field',
    'A password or card field on this page holds a value, so code cannot run here. Use the other browser tools, or run code once the form is submitted or cleared.',
  );
}
