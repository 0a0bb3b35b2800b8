// Small things that every page needs.

// The search fetches a page to quote from it, which a browser forbids between files.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// On a phone a picture is shrunk to fit, and a tap brings it back to its size.
document.addEventListener("click", ({ target }) => {
  if (target.matches("article img")) target.parentNode.classList.toggle("ts-enlarged");
});
