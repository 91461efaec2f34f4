// Calls to /api/v1/ with the session cookie.
import { abortAfter } from "./timeout.js";

const TIMEOUT_MS = 15000;
const [PAUSE_MS, RETRY_MS] = [300, 10 * 60 * 1000];
// The changes whose outcome isn't known yet, by what they ask for.
const unsettled = new Map();

/** A refusal by the site, or with `status` 0 no answer at all. `message` is a sentence for the player. */
export class ApiError extends Error {
  constructor(status, code, detail, retryAfter = 0) {
    super(detail);
    Object.assign(this, { status, code, retryAfter });
  }

  /** Whether the same request may succeed later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

function csrfToken() {
  // The cookie first: signing in from another tab replaces the token that this page was made with.
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]")?.value ?? "";
}

async function request(method, path, body, key) {
  const headers = { Accept: "application/json", ...(key && { "Idempotency-Key": key }) };
  if (method !== "GET") Object.assign(headers, { "Content-Type": "application/json", "X-CSRFToken": csrfToken() });
  let response, answer;
  try {
    response = await fetch(new URL(path, `${location.origin}/api/v1/`), {
      method,
      headers,
      body: JSON.stringify(body),
      cache: "no-store",
      signal: abortAfter(TIMEOUT_MS),
    });
    answer = response.headers.get("Content-Type")?.includes("json") ? await response.json() : null;
  } catch {
    throw new ApiError(0, "offline", gettext("The site can't be reached. Check your connection."));
  }
  if (response.ok) return answer;
  const detail = answer?.detail ?? gettext("Something went wrong. Try again in a moment.");
  throw new ApiError(response.status, answer?.code ?? "error", detail, Number(response.headers.get("Retry-After")) || 0);
}

/** A second tap shares the first one's answer, and a retry after a lost answer has the first one's key. */
function change(method, path, body) {
  // A move names its turn, so it can be sent again as it is.
  if (/\/moves\/(\?|$)/.test(path)) return request(method, path, body);
  const name = JSON.stringify([method, path, body]);
  if (!(unsettled.get(name)?.until > Date.now())) {
    unsettled.set(name, { key: crypto.getRandomValues(new Uint32Array(4)).join("-"), until: Date.now() + RETRY_MS });
  }
  const attempt = unsettled.get(name);
  attempt.answer ??= whenDone(() => request(method, path, body, attempt.key)).then(
    (answer) => {
      unsettled.delete(name);
      return answer;
    },
    (error) => {
      attempt.answer = null;
      if (!error.passing && error.code !== "in_progress") unsettled.delete(name);
      throw error;
    },
  );
  return attempt.answer;
}

/** Asks again while the site is still busy with an earlier try. */
async function whenDone(send) {
  for (let waited = 0; ; waited += PAUSE_MS) {
    try {
      return await send();
    } catch (error) {
      if (error.code !== "in_progress" || waited >= TIMEOUT_MS) throw error;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  }
}

/** `path` is relative to /api/v1/ unless it starts with a slash. */
export const get = (path) => request("GET", path);
export const post = (path, body = {}) => change("POST", path, body);
export const remove = (path) => change("DELETE", path);
