// A first visit's page was made before the server knew the browser's time zone, so it asks once more.
import "../accounts/time-zone.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone !== "UTC" && document.cookie.split("; ").includes(`time_zone=${zone}`)) location.reload();
