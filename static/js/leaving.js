// Knows whether a form of this page is about to bring the next one. A reload would cancel that.

let isFormUnderWay = false;

document.addEventListener("submit", (event) => (isFormUnderWay ||= !event.defaultPrevented));
window.addEventListener("pageshow", () => (isFormUnderWay = false));

export function isLeaving() {
  return isFormUnderWay;
}
