/** A hidden frame gets no animation frames. */
const HIDDEN_FRAME_MS = 50;

/** Resolves in a fresh task once the page has drawn, so that its observers and scroll handlers have run. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    // Timers never fire in a frame sandboxed without scripts; a posted task does.
    const fallback = new AbortController();
    const after = (delay: number): void => {
      scheduler.postTask(resolve, { delay, signal: fallback.signal }).then(
        () => fallback.abort(),
        () => undefined,
      );
    };
    requestAnimationFrame(() => after(0));
    after(HIDDEN_FRAME_MS);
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
