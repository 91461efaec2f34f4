// Tells the server the browser's time zone, for visitors who have not chosen one.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (zone && !document.cookie.split("; ").includes(`time_zone=${zone}`)) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `time_zone=${zone}; path=/; max-age=31536000; samesite=lax${secure}`;
}

// A visitor's first page was made before the cookie was there.
const offer = document.querySelector("[data-own-zone]");
if (offer && new Date().getTimezoneOffset() !== 0 && document.cookie.includes("time_zone=")) {
  offer.hidden = false;
  offer.addEventListener("click", () => location.reload());
}
