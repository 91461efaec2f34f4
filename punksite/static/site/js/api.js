// Calls to /api/v1/ with the session cookie.
const TIMEOUT_MS = 15000;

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

async function request(method, path, body) {
  const headers = { Accept: "application/json" };
  if (method !== "GET") Object.assign(headers, { "Content-Type": "application/json", "X-CSRFToken": csrfToken() });
  let response, answer;
  try {
    response = await fetch(new URL(path, `${location.origin}/api/v1/`), {
      method,
      headers,
      body: JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = response.headers.get("Content-Type")?.includes("json") ? await response.json() : null;
  } catch {
    throw new ApiError(0, "offline", gettext("The site can't be reached. Check your connection."));
  }
  if (response.ok) return answer;
  const detail = answer?.detail ?? gettext("Something went wrong. Try again in a moment.");
  throw new ApiError(response.status, answer?.code ?? "error", detail, Number(response.headers.get("Retry-After")) || 0);
}

/** `path` is relative to /api/v1/ unless it starts with a slash. */
export const get = (path) => request("GET", path);
export const post = (path, body = {}) => request("POST", path, body);
export const remove = (path) => request("DELETE", path);
