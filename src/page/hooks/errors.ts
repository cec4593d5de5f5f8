import { listen } from './intercept.js';

const NativeSyntaxError = SyntaxError;

/** A script that does not parse has no stack, and Playwright passes on nothing else. So its place is made its stack. */
export function placeSyntaxErrors(): void {
  listen(window, 'error', ({ error, filename, lineno, colno, isTrusted }: ErrorEvent) => {
    if (!isTrusted || !(error instanceof NativeSyntaxError) || !filename || error.stack?.includes('\n    at ')) return;
    error.stack = `${error.name}: ${error.message}\n    at ${filename}:${lineno}:${colno}`;
  });
}
