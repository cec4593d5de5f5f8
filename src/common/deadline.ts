/**
 * A signal that aborts after `ms`, or with one of `others`. One from `AbortSignal.timeout` can be garbage collected
 * inside `AbortSignal.any`, and then never fires: https://github.com/nodejs/node/pull/57867
 */
export function timeoutSignal(ms: number, ...others: AbortSignal[]): AbortSignal {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new DOMException('The time ran out.', 'TimeoutError')), ms).unref();
  const signal = AbortSignal.any([deadline.signal, ...others]);
  signal.addEventListener('abort', () => clearTimeout(timer), { once: true });
  if (signal.aborted) clearTimeout(timer);
  return signal;
}
