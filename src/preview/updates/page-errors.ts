import type { LoggedMessage } from '../../browser/collectors/console-log.js';
import type { Tab } from '../../browser/tab/tab.js';

/** An error boundary logs what it catches. A dev server's client logs a failed build in like words. */
const LOGGED_THROW = /^(?!\[(?:vite|hmr|webpack))[^\n]*?\b\w*Error\b:|above error|error boundary/i;

/** The errors in the console since the tab's document loaded. */
export function errorsOfDocument({ logs }: Tab): LoggedMessage[] {
  return logs.console.read().entries.filter(({ level, document }) => level === 'error' && document === logs.document);
}

/** Whether the app threw it, caught or not, so that a part of the page may be gone. */
export function isThrown({ isException, text }: LoggedMessage): boolean {
  return isException || LOGGED_THROW.test(text);
}
