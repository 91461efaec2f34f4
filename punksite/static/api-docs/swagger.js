// Starts Swagger UI. Deep links stay off: they put a link inside each route's button, which screen readers can't tell apart.
const root = document.getElementById("swagger-ui");

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  deepLinking: false,
  requestInterceptor(request) {
    // A signed-in reader's tries go by the session.
    if (request.method !== "GET" && !request.loadSpec) request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});

// Swagger UI leaves the box for a request's body without a label.
new MutationObserver(() => {
  for (const box of root.querySelectorAll("textarea:not([aria-label])")) box.setAttribute("aria-label", "Request body");
}).observe(root, { childList: true, subtree: true });
