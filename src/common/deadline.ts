/**
 * As `AbortSignal.timeout`, whose signal can be garbage collected inside `AbortSignal.any`, and then never fires:
 * https://github.com/nodejs/node/pull/57867
 */
export function timeoutSignal(ms: number): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms).unref();
  return controller.signal;
}
