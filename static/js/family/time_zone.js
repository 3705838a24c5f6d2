// Adds the device's time zone to each form that is marked data-sends-time-zone.
import { all } from "../dom.js";
import { sendZoneWith } from "../time_zone.js";

all("form[data-sends-time-zone]").forEach(sendZoneWith);
