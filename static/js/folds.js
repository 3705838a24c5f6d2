// Keeps a page's folded sections as I left them, and my place in the page, when a form loads it again.
import { all, targetOf } from "./dom.js";
import { keepAsLeft } from "./fold_memory.js";

const PLACE = `place${location.pathname}`;

for (const fold of /** @type {HTMLDetailsElement[]} */ (all(".folds > details"))) {
  keepAsLeft(fold);
}

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || !targetOf(event, ".folds")) return;
  sessionStorage.setItem(PLACE, JSON.stringify({ top: scrollY, focused: document.activeElement?.id }));
});

const place = JSON.parse(sessionStorage.getItem(PLACE) ?? "null");
sessionStorage.removeItem(PLACE);
// A message about the form is at the top, and matters more.
if (place && !document.querySelector("main > .flash")) {
  scrollTo(0, place.top);
  document.getElementById(place.focused)?.focus({ preventScroll: true });
}
