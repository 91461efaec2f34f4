// The filters are folded away on a phone, and always open where they have a column of their own.
const filters = document.getElementById("filters");
if (matchMedia("(min-width: 56rem)").matches) filters.open = true;

// Keeps the address short enough to pass on.
filters.querySelector("form").addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value.trim()) formData.delete(name);
});
