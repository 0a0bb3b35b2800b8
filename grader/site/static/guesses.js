// Keeps each result back until the reader has guessed, or has asked to see it.
// Like the other scripts, it is not a module, since a page opened from a file cannot load one.

// Set before the page is drawn, so that no result shows for a moment. Without scripts all do.
document.documentElement.classList.add("ts-scripts");

document.addEventListener("DOMContentLoaded", () => {
  const SETTING = "token-school-show-all";
  const forms = [...document.querySelectorAll(".ts-guess")];
  const showAll = document.getElementById("ts-show-all");
  if (!showAll) return;

  function draw() {
    for (const form of forms) {
      const veil = form.nextElementSibling;
      // A reader who comes from the search has to see the words that were found.
      const isAskedFor = showAll.checked || Boolean(veil.querySelector(".highlighted"));
      const isShown = isAskedFor || "guess" in form.dataset;
      form.hidden = isShown && !form.dataset.guess;
      veil.classList.toggle("ts-lifted", isShown);
      veil.inert = !isShown;
    }
  }

  for (const form of forms) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const box = form.querySelector("input");
      const typed = box?.value.trim() && `${box.value.trim()} ${box.parentNode.innerText.trim()}`;
      form.dataset.guess = event.submitter?.value || typed || "";
      form.querySelector("output").textContent = `Your guess: ${form.dataset.guess}`;
      form.querySelector(".ts-buttons").hidden = true;
      draw();
      form.nextElementSibling.tabIndex = -1;
      form.nextElementSibling.focus({ preventScroll: true });
    });
  }

  showAll.addEventListener("change", () => {
    draw();
    localStorage.setItem(SETTING, showAll.checked);
  });
  showAll.checked = localStorage.getItem(SETTING) === "true";
  draw();

  // Sphinx marks the words a moment after the page has loaded. A lesson is long, so go to them.
  window.addEventListener("load", () => setTimeout(() => {
    draw();
    const found = [...document.querySelectorAll("article .highlighted")];
    const first = found.find((word) => !word.closest("details:not([open])"));
    if (!location.hash) first?.scrollIntoView({ block: "center", behavior: "instant" });
  }, 100));
});
