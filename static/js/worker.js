// The service worker. It caches nothing; phones show notifications only through one.

const worker = /** @type {any} */ (self);

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(showTable(event.notification.data));
});

/** @param {string} url */
async function showTable(url) {
  /** @type {{url: string, focus(): Promise<unknown>}[]} */
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  await (windows.find((open) => open.url === url)?.focus() ?? worker.clients.openWindow(url));
}
