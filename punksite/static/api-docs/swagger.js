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
