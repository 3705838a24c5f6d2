/**
 * Posts a form without leaving the page.
 * @param {HTMLFormElement} form
 * @returns {Promise<string | null>} the reason, if it was refused
 */
export async function postQuietly(form) {
  const body = new FormData(form);
  // Signing in from another tab replaces the token that this page was given.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token) body.set("csrfmiddlewaretoken", token);
  try {
    const reply = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
    if (reply.status === 204) return null;
    return (await reply.json()).message;
  } catch {
    return gettext("That didn’t go through. Try again in a moment.");
  }
}
