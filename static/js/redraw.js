// Redraws a part of a page from a newer copy of it.
import { all } from "./dom.js";

/**
 * Gives `part` the content of `fresh`. A face that hasn't changed stays the element that it was,
 * so that a live picture in it plays on.
 * @param {HTMLElement} part
 * @param {HTMLElement} fresh
 */
export function redraw(part, fresh) {
  const shown = new Map(all(".avatar[data-person]", part).map((face) => [likeness(face), face]));
  part.replaceChildren(...fresh.childNodes);
  for (const face of all(".avatar[data-person]", part)) {
    const key = likeness(face);
    const earlier = shown.get(key);
    if (earlier) face.replaceWith(earlier);
    shown.delete(key);
  }
}

/** @param {HTMLElement} face */
function likeness(face) {
  const picture = face.querySelector("img")?.getAttribute("src");
  return `${face.dataset.person} ${face.firstChild?.textContent} ${picture}`;
}

/**
 * Redraws, and then gives the focus to whatever has taken the focused element's place.
 * @param {() => void} redrawing
 */
export function keepingFocus(redrawing) {
  const focused = document.activeElement?.id;
  redrawing();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * Markup that can be compared: CSRF tokens differ each time that a page is drawn.
 * @param {string} markup
 */
export function withoutTokens(markup) {
  return markup.replace(/value="\w{64}"/g, "");
}
