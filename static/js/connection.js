// Ties a page to its table's socket: says when it is down, and checks it whenever the device wakes.
import { make, pageConfig } from "./dom.js";
import { TableSocket } from "./socket.js";

/**
 * @param {(frame: Frame) => void} onFrame
 * @param {() => void} [onUp]
 */
export function connect(onFrame, onUp = () => {}) {
  const banner = make("p", "connection");
  banner.setAttribute("role", "status");
  (document.querySelector("main") ?? document.body).append(banner);

  const socket = new TableSocket(`${location.origin.replace("http", "ws")}${pageConfig().socket}`, {
    onFrame,
    onUp() {
      banner.textContent = "";
      onUp();
    },
    onDown(failures) {
      banner.textContent ||= gettext("Connection lost. Reconnecting…");
      if (failures % 3 === 2) void reloadIfShutOut();
    },
  });
  document.addEventListener("visibilitychange", () => document.hidden || socket.check());
  window.addEventListener("online", () => socket.check());
  window.addEventListener("offline", () => socket.check());
  window.addEventListener("pagehide", () => socket.close());
  window.addEventListener("pageshow", (event) => event.persisted && socket.check());
  return socket;
}

/** A refused handshake gives no reason. The page does: signed out, no longer welcome, or no such game. */
async function reloadIfShutOut() {
  const reply = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  if (!reply) return;
  // A lobby's address answers anyone, but gives a stranger a page with no socket.
  const isInvitation = reply.ok && !(await reply.text()).includes('id="config"');
  if (isInvitation || reply.type === "opaqueredirect" || [403, 404].includes(reply.status)) location.reload();
}
