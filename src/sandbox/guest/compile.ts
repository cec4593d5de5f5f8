import { lineOf } from './errors.js';
import { isRemote } from './remote.js';

type Program = () => Promise<unknown>;

// biome-ignore lint/security/noGlobalEval: this file runs inside the interpreter, where evaluating the code is the job.
const evaluate: (source: string) => Program = globalThis.eval;

/** A script for Node ends with `main();` or `(async () => {…})();`, and counts on the process to outlive it. */
const CLOSING_CALL = /(?<=[;}]\s*)\b(?=\w+\((?:page)?\)(?:\.(?:then|catch)\(.*\))?;?\s*$)/;
const CLOSING_FUNCTION = /(?<=;\s*\n)(?=\(async\b.*\)\((?:page)?\);?\s*$)/s;

/** Each wrapper opens on the code's first line, so that line numbers stay the model's own. */
export function compile(text: string, page: unknown): Program {
  const code = text.replace(/^(\s*)```\w*(\n.*)```\s*$/s, '$1$2');
  // Code that is one expression is usually a whole function, or one that calls itself and must be waited for.
  const expression = code.replace(/^(\s*)(export default|module\.exports =)/, '$1').replace(/;\s*(\/\/.*\s*)?$/, '');
  let expressionError: Error;
  try {
    const program = evaluate(`(async () => (${expression}\n))`);
    return async () => {
      const value = await program();
      if (typeof value === 'function') return value(page);
      return isRemote(value) ? undefined : value;
    };
  } catch (error) {
    expressionError = error as Error;
  }
  try {
    const body = code.replace(CLOSING_CALL, 'return ').replace(CLOSING_FUNCTION, 'await ');
    return evaluate(`(async () => {${body}\n})`);
  } catch (error) {
    // Report the error of whichever parse got further, as an expression or as a body.
    throw (lineOf(expressionError) ?? 0) > (lineOf(error as Error) ?? 0) ? expressionError : error;
  }
}
