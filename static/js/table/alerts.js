// Ways to get a player's attention, each as they have asked for it.
import "../awake.js";
import { make, one, plain } from "../dom.js";
import { prefers } from "../preferences.js";
import { chime, speak } from "./sound.js";

const plainTitle = document.title;

/** @param {string} prompt empty when it isn't my turn */
export function showInTitle(prompt) {
  document.title = prompt ? `▶ ${plain(prompt)} · 7-Up` : plainTitle;
}

/** @param {string} text */
export function callPlayer(text) {
  if (prefers("sound")) void chime();
  if (prefers("vibration") && navigator.userActivation?.hasBeenActive !== false)
    navigator.vibrate?.([120, 80, 120]);
  if (prefers("notifications") && !document.hasFocus() && window.Notification?.permission === "granted") {
    void notify(plain(text));
  }
}

/**
 * For a screen reader, and aloud if spoken turns are on.
 * @param {string[]} lines
 */
export function announce(lines) {
  if (!lines.length) return;
  const text = lines.map((line) => (/[.?!…]$/.test(line) ? line : `${line}.`)).join(" ");
  const log = one("#announcements");
  log.append(make("p", "", text));
  if (log.children.length > 20) log.firstElementChild?.remove();
  if (prefers("spoken_turns")) speak(plain(text));
}

/** @param {string} text */
async function notify(text) {
  const worker = await navigator.serviceWorker?.getRegistration();
  for (const old of (await worker?.getNotifications()) ?? []) old.close();
  await worker?.showNotification("7-Up", { body: text, data: location.href }).catch(() => {});
}
