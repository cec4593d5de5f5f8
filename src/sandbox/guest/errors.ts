import type { Thrown } from '../shared/protocol.js';
import { display } from './format.js';

/** QuickJS names evaluated text `<input>`, which tells the model's frames from ours. */
const MODEL_FRAME = /<input>:(\d+)/;

export function lineOf(error: Error): number | undefined {
  const line = MODEL_FRAME.exec(error.stack ?? '')?.[1];
  return line === undefined ? undefined : Number(line);
}

export function describeThrown(thrown: unknown): Thrown {
  if (!(thrown instanceof Error)) return { name: 'Uncaught', message: display(thrown) };
  const { code } = thrown as { code?: unknown };
  return {
    name: String(thrown.name),
    message: String(thrown.message),
    code: typeof code === 'string' ? code : undefined,
    line: lineOf(thrown),
  };
}

/** Fills in an error that was made at the call, so that its stack holds the model's line. */
export function raiseAt(site: Error, { name, message, code }: Thrown): Error {
  for (const [key, value] of Object.entries({ name, message, code })) {
    if (value !== undefined) Object.defineProperty(site, key, { value, writable: true, configurable: true });
  }
  return site;
}
