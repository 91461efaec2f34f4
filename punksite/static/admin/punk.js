// Django's tabular inlines leave their fields without names for a screen reader, and can't be scrolled by keyboard.
for (const group of document.querySelectorAll('.inline-group[data-inline-type="tabular"]')) {
  const headings = group.querySelectorAll("thead th");
  for (const field of group.querySelectorAll("td :is(input, select, textarea):not([type=hidden])")) {
    field.setAttribute("aria-label", headings[field.closest("td").cellIndex].textContent.trim());
  }
  group.tabIndex = 0;
}
