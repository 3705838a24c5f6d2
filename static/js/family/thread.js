// The family's thread, in its dialog. It is the table's chat, sent by posts and read again when the room changes.
import { all, dialog, one, write } from "../dom.js";
import { getJson, post } from "../http.js";
import { deviceZone } from "../locale.js";
import { Chat } from "../play/chat.js";
import { redraw } from "../redraw.js";
import { amongNews } from "./news.js";

const ANSWER_WITHIN = 15_000;

const thread = dialog("thread");
const note = one("#thread-note");
const readUpTo = `read/${one("#chat-form").dataset.keep}`;
const chat = new Chat(send);
// One request at a time, so that lines keep their order, and an older thread is never drawn over a newer one.
let queue = Promise.resolve();
let hasFailed = false;

chat.sendUnsent();
showUnread();
tellTimeZone();
if (chat.wasInterrupted || location.hash === "#thread") {
  history.replaceState(history.state, "", location.pathname + location.search);
  thread.showModal();
  if (chat.wasInterrupted) chat.focus();
  refresh();
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element && event.target.closest("#thread-line"))) return;
  write(note, "");
  queue = queue.then(read).then(() => chat.scrollToEnd());
});

document.addEventListener("room:redrawn", (event) => {
  const page = /** @type {CustomEvent<Document>} */ (event).detail;
  const unfolded = all("details[open]", thread).map((each) => each.id);
  redraw(one("#thread-times"), one("#thread-times", page));
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  showUnread();
  refresh();
});

document.addEventListener("watch:up", () => {
  if (!hasFailed) return;
  hasFailed = false;
  chat.sendUnsent();
  refresh();
});

// The buttons of a proposed time, and the ring.
thread.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = /** @type {SubmitEvent} */ (event).submitter;
  if (event.defaultPrevented || !(button instanceof HTMLButtonElement)) return;
  event.preventDefault();
  const fields = new FormData(form);
  if (button.name) fields.set(button.name, button.value);
  const answer = await ask(button.getAttribute("formaction") ?? form.action, fields);
  write(note, answer?.message ?? gettext("That didn’t go through. Try again in a moment."));
});

/**
 * @param {string} address
 * @param {FormData | Record<string, string>} fields
 * @returns {Promise<{isDone: boolean, message: string} | null>} null if the site gave no answer
 */
async function ask(address, fields) {
  try {
    const reply = await post(address, fields, ANSWER_WITHIN);
    return { isDone: reply.ok, message: reply.status === 204 ? "" : (await reply.json()).message };
  } catch {
    return null;
  }
}

/** @param {object} message a line or a reaction, as a table's socket would take it */
function send(message) {
  const { type, ...fields } = /** @type {Record<string, string>} */ (message);
  queue = queue.then(async () => {
    const answer = await ask(`${thread.dataset.address}${type === "chat" ? "say" : "react"}/`, fields);
    if (answer?.isDone) {
      await read();
      if (fields.key) chat.settle(fields.key);
      chat.scrollToEnd();
    } else if (answer) {
      chat.refuse({ message: answer.message, key: fields.key });
    } else {
      hasFailed = true;
      const willBeSent = gettext("The connection is down. This will be sent when it is back.");
      chat.refuse({ message: fields.key ? willBeSent : gettext("Not sent: the connection is down.") });
    }
  });
  return true;
}

function refresh() {
  if (thread.open) queue = queue.then(read);
}

async function read() {
  const reply = await getJson(thread.dataset.address ?? "", ANSWER_WITHIN).catch(() => null);
  const found = reply?.ok ? await reply.json().catch(() => null) : null;
  if (!found) {
    hasFailed = true;
    return chat.refuse({ message: gettext("Connection lost. Reconnecting…") });
  }
  chat.show(amongNews(found.messages, found.news));
  if (thread.open) localStorage.setItem(readUpTo, String(found.messages.pop()?.id ?? 0));
  showUnread();
}

function showUnread() {
  const latest = Number(one("#thread-latest").dataset.line);
  one("#thread-unread").hidden = latest <= Number(localStorage.getItem(readUpTo));
}

/** Lets the others see a proposed time by this person's clock. A failure is made good at the next visit. */
function tellTimeZone() {
  const { timeZone, timeZoneAddress = "" } = thread.dataset;
  if (deviceZone && deviceZone !== timeZone) void ask(timeZoneAddress, { time_zone: deviceZone });
}
