/** A hidden frame gets no animation frames, and a busy machine delivers them late. */
const PATIENCE_MS = { hidden: 50, drawn: 500 };

let isDrawn = window === top;

/** Resolves in a fresh task once the page has drawn, so that its observers and scroll handlers have run. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    // Timers never fire in a frame sandboxed without scripts; a posted task does.
    const fallback = new AbortController();
    const giveUp = (): void => {
      isDrawn = false;
      resolve();
    };
    const delay = isDrawn ? PATIENCE_MS.drawn : PATIENCE_MS.hidden;
    scheduler.postTask(giveUp, { delay, signal: fallback.signal }).catch(() => undefined);
    requestAnimationFrame(() => {
      isDrawn = window === top;
      fallback.abort();
      scheduler.postTask(resolve);
    });
  });
}

/** Resolves when the DOM changes, or after a quarter of a second. */
export function nextChange(): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      observer.disconnect();
      resolve();
    };
    const observer = new MutationObserver(done);
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    scheduler.postTask(done, { delay: 250 });
  });
}
