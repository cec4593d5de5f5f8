import { createHash } from 'node:crypto';

/** A short name for a text. Stored keys are made of it, so it can never change. */
export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32);
}
