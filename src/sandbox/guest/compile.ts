import { lineOf } from './errors.js';
import { isRemote } from './remote.js';

type Program = () => Promise<unknown>;

// biome-ignore lint/security/noGlobalEval: this file runs inside the interpreter, where evaluating the code is the job.
const evaluate: (source: string) => Program = globalThis.eval;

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
    return evaluate(`(async () => {${code}\n})`);
  } catch (error) {
    // The reading that got further is the one that the model meant.
    throw (lineOf(expressionError) ?? 0) > (lineOf(error as Error) ?? 0) ? expressionError : error;
  }
}
