// The server's clock, and the <time> elements that follow it.
import { fill, setText } from "./dom.js";

// The page says when it was made, which was just before its first byte came.
const firstByte = performance.getEntriesByType("navigation")[0]?.responseStart ?? 0;
let offset = Date.parse(document.documentElement.dataset.now) - (Date.now() - performance.now() + firstByte);

/** Milliseconds since 1970 on the server, whatever the device believes. */
export const serverNow = () => Date.now() + offset;

/** Takes note of a time that the server sent, in answer to something asked at `askedAt` (by Date.now) if that is known. */
export function syncClock(timestamp, askedAt = -Infinity) {
  const time = Date.parse(timestamp);
  // Delay only makes a sample too low, so the highest is best, unless it would put an answer before its question.
  if (time > serverNow() || time < askedAt + offset) offset = time - Date.now();
}

/** 0:07, 12:30, 3 h 5 min, 2 d 4 h. */
export function formatDuration(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return fill(gettext("%(days)s d %(hours)s h"), { days, hours });
  if (hours) return fill(gettext("%(hours)s h %(minutes)s min"), { hours, minutes });
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

export function updateTimes() {
  for (const node of document.querySelectorAll("time[data-countdown]")) {
    const left = Date.parse(node.dateTime) - serverNow();
    setText(node, left <= 0 && node.dataset.countdown ? node.dataset.countdown : formatDuration(left));
  }
}
