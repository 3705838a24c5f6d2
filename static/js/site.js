// Small behaviours that any page can ask for with a data- attribute.
import { all, make, one, targetOf } from "./dom.js";
import "./first_error.js";
import "./home_screen.js";
import { watchPreferences } from "./preferences.js";
import "./send_once.js";

document.addEventListener("click", (event) => {
  const button = targetOf(event, "button");
  if (event.target instanceof HTMLDialogElement && isOutside(event, event.target)) event.target.close();
  if (!button) return;
  const { open, close, copy, share, print } = button.dataset;
  if (open || close !== undefined) button.closest("dialog")?.close();
  if (open) /** @type {HTMLDialogElement} */ (one(`#${open}`)).showModal();
  if (copy) void copyText(copy, button);
  if (share) navigator.share({ title: document.title, url: share }).catch(() => {});
  if (print !== undefined) window.print();
});

// In the capturing phase, so that it comes before any handler that sends the form itself.
document.addEventListener(
  "submit",
  (event) => {
    const question = targetOf(event, "form")?.dataset.confirm;
    if (question && !window.confirm(question)) event.preventDefault();
  },
  true,
);

/**
 * @param {MouseEvent} click
 * @param {HTMLElement} element
 */
function isOutside({ clientX: x, clientY: y }, element) {
  const box = element.getBoundingClientRect();
  return x < box.left || x > box.right || y < box.top || y > box.bottom;
}

/**
 * @param {string} text
 * @param {HTMLElement} button
 */
async function copyText(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain HTTP, as on a home network, has no clipboard API.
    const box = /** @type {HTMLTextAreaElement} */ (make("textarea", "visually-hidden", text));
    button.after(box);
    box.select();
    const isCopied = document.execCommand("copy");
    box.remove();
    button.focus();
    if (!isCopied)
      return void window.prompt(gettext("This browser wouldn’t copy it. Copy it from here."), text);
  }
  if (button.hasAttribute("aria-live")) return;
  const label = [...button.childNodes];
  button.setAttribute("aria-live", "polite");
  button.replaceChildren(gettext("Copied"));
  setTimeout(() => {
    button.removeAttribute("aria-live");
    button.replaceChildren(...label);
  }, 2000);
}

for (const button of all("button[data-share]")) button.hidden = !("share" in navigator);
watchPreferences();
navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
