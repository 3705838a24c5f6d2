export const deviceZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * Has a form send the device's time zone, as `time_zone`.
 * @param {HTMLElement} form
 */
export function sendZoneWith(form) {
  const field = { type: "hidden", name: "time_zone", value: deviceZone };
  form.append(Object.assign(document.createElement("input"), field));
}
