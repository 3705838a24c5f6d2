// Shows game night in the device's own time zone, and offers that zone to whoever sets one.
import "../local_time.js";
import { deviceZone } from "../time_zone.js";

const zones = document.querySelector("[data-takes-device-zone] [name=time_zone]");
if (zones instanceof HTMLSelectElement && [...zones.options].some((option) => option.value === deviceZone)) {
  zones.value = deviceZone;
}
