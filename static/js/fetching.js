// Fetching that can't hang on a line that has died unnoticed.

/**
 * Fetches, and gives up if the answer takes too long. Safari 15 has no AbortSignal.timeout().
 * @param {number} milliseconds
 * @param {string} address
 * @param {RequestInit} [options]
 */
export function fetchWithin(milliseconds, address, options = {}) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), milliseconds);
  return fetch(address, { ...options, signal: patience.signal });
}

const PAGE_WITHIN = 15_000;

/** This page, as the server would draw it now. It throws if the site is away or slow. */
export async function fetchThisPage() {
  const reply = await fetchWithin(PAGE_WITHIN, location.href);
  if (reply.status >= 500) throw new Error(reply.statusText);
  return { page: new DOMParser().parseFromString(await reply.text(), "text/html"), isFound: reply.ok };
}
