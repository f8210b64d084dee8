// Keeps a view up to date while it is open and its tab is visible.

const PAUSE_MS = 2000;

// Gives a function that updates at once. A failure shows on `element` until the next success.
export function poll(element, signal, update) {
  let wake = () => {};
  (async () => {
    while (!signal.aborted) {
      const { promise, resolve } = Promise.withResolvers();
      wake = resolve;
      try {
        if (!document.hidden) await update();
        delete element.dataset.outage;
      } catch (error) {
        element.dataset.outage = `Not up to date. ${error.message}`;
      }
      setTimeout(resolve, PAUSE_MS);
      await promise;
    }
  })();
  return () => wake();
}
