// Shows a moment in the device's own time zone.
import { locale } from "./language.js";

/** @type {Intl.DateTimeFormatOptions} */
const CLOCK = { hour: "numeric", minute: "2-digit", timeZoneName: "short" };
/** @type {Intl.DateTimeFormatOptions} */
const DAY_AND_CLOCK = { weekday: "long", day: "numeric", month: "long", ...CLOCK };

/** `<local-time moment="ISO time">`; `clock` leaves the day out. Its own text is for pages without scripts. */
class LocalTime extends HTMLElement {
  connectedCallback() {
    const parts = this.hasAttribute("clock") ? CLOCK : DAY_AND_CLOCK;
    const words = new Date(this.getAttribute("moment") ?? "").toLocaleString(locale(), parts);
    (this.shadowRoot ?? this.attachShadow({ mode: "open" })).textContent = words;
  }
}
customElements.define("local-time", LocalTime);
