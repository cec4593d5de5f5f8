// One open window of the panel, and its live view. Each has its own, since a list opens in the view that was clicked.
export function createWindow(session, send) {
  let watched;

  function stopWatching() {
    watched?.view.then((view) => view.close()).catch(() => {});
    watched = undefined;
  }

  return {
    send,
    close: stopWatching,
    async watch(pageId) {
      stopWatching();
      if (!session.pages().some((page) => page.pageId === pageId)) return;
      const tell = (update) => watched?.view === view && send({ pageId, ...update });
      const view = session.liveView(pageId, {
        onFrame: (frame) => tell({ frame }),
        onPrompt: (prompt) => tell({ prompt }),
        onCopy: (copied) => tell({ copied }),
        onClose: () => tell({ closed: true }) && stopWatching(),
        quality: 90,
      });
      watched = { pageId, view };
      await view;
    },
    async input(pageId, input) {
      if (!watched || pageId !== watched.pageId) return;
      const sent = (await watched.view).input(input);
      // The view keeps their order, so a slow page need not hold up the panel. Bad input is refused at once.
      await Promise.race([sent, new Promise(setImmediate)]);
    },
  };
}
