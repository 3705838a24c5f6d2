// Shows game night in the device's own time zone, and offers that zone to whoever sets one.
import { locale } from "../language.js";
import { deviceZone } from "../time_zone.js";

/** `<local-time moment="ISO time">`. Its own text, in the organiser's zone, is for pages without scripts. */
class LocalTime extends HTMLElement {
  connectedCallback() {
    const words = new Date(this.getAttribute("moment") ?? "").toLocaleString(locale(), {
      weekday: "long",
      day: "numeric",
      month: "long",
      hour: "numeric",
      minute: "2-digit",
      timeZoneName: "short",
    });
    (this.shadowRoot ?? this.attachShadow({ mode: "open" })).textContent = words;
  }
}
customElements.define("local-time", LocalTime);

const zones = document.querySelector("[data-takes-device-zone] [name=time_zone]");
if (zones instanceof HTMLSelectElement && [...zones.options].some((option) => option.value === deviceZone)) {
  zones.value = deviceZone;
}
