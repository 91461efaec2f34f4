// localStorage, which a browser may refuse.

export function recall(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(`punk.${key}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

/** Answers whether the value was stored. Null removes it. */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`punk.${key}`);
    else localStorage.setItem(`punk.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
