// A classic script in <head>, so that the theme is set before the first paint.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  try {
    chosen = localStorage.getItem("punk.theme");
  } catch {
    // Storage is switched off: the choice lasts for this page.
  }

  function apply() {
    root.dataset.theme = chosen ?? (system.matches ? "dark" : "light");
    document.querySelector("[data-theme-toggle]")?.setAttribute("aria-pressed", root.dataset.theme === "dark");
  }

  apply();
  system.addEventListener("change", apply);
  document.addEventListener("DOMContentLoaded", apply);
  document.addEventListener("click", (event) => {
    const menu = event.target.closest("[data-menu-toggle]");
    menu?.setAttribute("aria-expanded", menu.getAttribute("aria-expanded") !== "true");
    if (!event.target.closest("[data-theme-toggle]")) return;
    chosen = root.dataset.theme === "dark" ? "light" : "dark";
    apply();
    try {
      localStorage.setItem("punk.theme", chosen);
    } catch {
      // As above.
    }
  });
})();
