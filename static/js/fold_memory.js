import { targetOf } from "./dom.js";

/**
 * Opens or closes a fold as I last left it in this tab, and notes what I do with it next.
 * @param {HTMLDetailsElement} fold
 */
export function keepAsLeft(fold) {
  const key = `fold${location.pathname}${fold.id}`;
  const kept = sessionStorage.getItem(key);
  if (kept) fold.open = kept === "open";
  // Not "toggle", which also fires for a fold that the server sent open.
  fold.addEventListener("click", (event) => {
    if (targetOf(event, "summary")) sessionStorage.setItem(key, fold.open ? "closed" : "open");
  });
}
