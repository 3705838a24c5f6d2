// Sends what a score pad left behind when its page was closed. Anything refused waits for that page to explain.
import { one } from "../dom.js";
import { Outbox } from "./outbox.js";

const notice = one("#unsent");

for (const outbox of Outbox.allOf(notice.dataset.keeper ?? "")) void empty(outbox);

/** @param {Outbox} outbox */
async function empty(outbox) {
  for (const entry of outbox.entries) {
    const { status } = await outbox.send(entry);
    if (status !== 204 && status !== 404) {
      one("a", notice).setAttribute("href", outbox.path);
      notice.hidden = false;
      return;
    }
    outbox.remove(entry);
  }
}
