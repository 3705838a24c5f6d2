/** Not crypto.randomUUID(), which plain HTTP on a home network lacks. */
export function randomId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
