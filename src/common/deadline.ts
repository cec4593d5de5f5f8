/**
 * Gives `work` a signal that aborts after `ms`. Inside `AbortSignal.any`, a signal from `AbortSignal.timeout` can be
 * garbage collected and never fire: https://github.com/nodejs/node/pull/57867
 */
export async function withDeadline<T>(ms: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), ms);
  return work(deadline.signal).finally(() => clearTimeout(timer));
}
