// The site takes a form that comes again with the same token and values for a repeat, and does nothing new.
// That is right for a double tap, but someone who has come back to the page means a new action.
let visit = "";

addEventListener("pageshow", (event) => {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // A page that was fetched again has a fresh token anyway.
  if (event.persisted || load?.type === "back_forward") visit = String(Date.now());
});

addEventListener(
  "formdata",
  (event) => {
    const { formData } = /** @type {FormDataEvent} */ (event);
    if (visit && formData.has("csrfmiddlewaretoken")) formData.set("visit", visit);
  },
  true,
);
