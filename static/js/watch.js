// Hears from the server when something that the page shows has changed. All watches share one socket.
import { TableSocket, isSignedOut, socketAddress, tieToPage } from "./socket.js";

/** @typedef {{kind: string, key: string, onMark(mark: string | null): void}} Watch */
/** @typedef {{type: "pong"} | {type: "mark", kind: string, key: string, mark: string | null}} WatchFrame */

/** @type {Set<Watch>} */
const watches = new Set();
/** @type {TableSocket | null} */
let socket = null;

/**
 * Calls `onMark` within a second or so, after each change, and after each reconnection.
 * @param {string} kind
 * @param {string} key
 * @param {(mark: string | null) => void} onMark given null once this person may no longer watch it
 * @returns {() => void} stops watching
 */
export function watch(kind, key, onMark) {
  const added = { kind, key, onMark };
  watches.add(added);
  socket ??= open();
  sendWatches();
  return () => {
    watches.delete(added);
    sendWatches();
  };
}

function sendWatches() {
  socket?.send({ type: "watch", watches: [...watches].map(({ kind, key }) => [kind, key]) });
}

function open() {
  const opened = new TableSocket(() => socketAddress("/ws/watch/"), {
    onFrame: (frame) => hear(/** @type {WatchFrame} */ (frame)),
    onUp: sendWatches,
    onDown(failures, closeCode) {
      if (!isSignedOut(failures, closeCode)) return;
      opened.close();
      watches.forEach(({ onMark }) => onMark(null));
    },
  });
  tieToPage(opened);
  return opened;
}

/** @param {WatchFrame} frame */
function hear(frame) {
  if (frame.type !== "mark") return;
  for (const { kind, key, onMark } of watches) {
    if (kind === frame.kind && key === frame.key) onMark(frame.mark);
  }
}
