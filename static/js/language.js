// What the browser itself knows of the page's language.

/** The device's variety of the page's language, which knows whether its owner says 19:00 or 7 pm. */
export function locale() {
  const { lang } = document.documentElement;
  return navigator.languages.find((each) => each.startsWith(lang.slice(0, 2))) ?? lang;
}

/**
 * A list as a sentence has it: "Ada, Bo and Cy".
 * @param {string[]} items
 */
export function listed(items) {
  const { lang } = document.documentElement;
  return new Intl.ListFormat(lang === "en" ? "en-GB" : lang).format(items); // The site's English is British.
}

/**
 * A share as the page's language writes it: 0.85 is "85%" or "85 %".
 * @param {number} share
 */
export function percent(share) {
  return share.toLocaleString(document.documentElement.lang, { style: "percent" });
}
