// Marks a quiz question against the key that questions.py puts on its form.
// It reads fewer ways of writing a number than grader/quizzes/numbers.py, and asks about the rest.

document.addEventListener("DOMContentLoaded", () => {
  const SCALES = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, b: 1e9, bn: 1e9, billion: 1e9 };
  const NUMBER = /^((?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?) ?([a-z]*)$/;
  const SIGNS = { dollars: /^\$ ?| ?\$$/, percent: / ?%$/ };

  function readNumber(typed, unit) {
    const text = typed.normalize("NFKC").trim().toLowerCase()
      .replace(SIGNS[unit] ?? "", "")
      .replace(new RegExp(` ?${unit.toLowerCase().replace(/s$/, "")}s?$`), "");
    const [, digits, scale] = NUMBER.exec(text) ?? [];
    // Where the unit is MB, "410M" may well mean 410 of them.
    const factor = !scale ? 1 : /^[kMGT]i?B$/.test(unit) ? NaN : SCALES[scale];
    return digits ? Number(digits.replace(/[, ]/g, "")) * factor : NaN;
  }

  function markValue(key, given, agrees) {
    if (agrees(given, key.answer)) return { right: true };
    const known = key.mistakes.find((mistake) => agrees(given, mistake.value));
    return { right: false, why: known?.why ?? "" };
  }

  function markNumber(key, form) {
    const given = readNumber(form.elements.reply.value, key.unit);
    if (!Number.isFinite(given)) {
      return { ask: `Give one number, in ${key.unit}, with a point for decimals.` };
    }
    const isNear = (a, b) => Math.abs(a - b) <= Math.abs(b) * (key.tolerance + 1e-12);
    return markValue(key, given, isNear);
  }

  function markTokens(key, form) {
    const typed = form.elements.reply.value.replaceAll("’", "'").replaceAll("…", "...");
    const between = typed.split("|");
    const pieces = [between.map((piece) => piece.trim()), between]
      .map((cut) => cut.filter(Boolean).map((piece) => piece.replace(/[·_]/g, " ")))
      .find((cut) => cut.join("") === key.answer.join(""));
    if (!pieces || !typed.includes("|")) {
      return { ask: "Where do you cut it? Keep every character, and add only bars." };
    }
    return markValue(key, pieces, (a, b) => a.join("|") === b.join("|"));
  }

  function markChoices(key, form) {
    const boxes = [...form.elements.choice];
    if (!boxes.some((box) => box.checked)) return { ask: "Choose an answer first." };
    const faults = key.options.flatMap(({ right, why }, index) => {
      const { checked, value: letter } = boxes[index];
      if (checked && !right) return `<p>Not ${letter}. ${why}</p>`;
      if (!checked && right && key.kind === "several") return `<p>You left out ${letter}. ${why}</p>`;
      return [];
    });
    return { right: faults.length === 0, why: faults.join("") };
  }

  for (const form of document.querySelectorAll(".ts-question")) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const key = JSON.parse(form.dataset.key);
      const mark = { number: markNumber, tokens: markTokens }[key.kind] ?? markChoices;
      const { ask, right, why = "" } = mark(key, form);
      const place = form.querySelector(".ts-mark");
      place.dataset.mark = ask ? "unclear" : right ? "right" : "wrong";
      // Nothing that was typed is shown, so all of this HTML is the course's own.
      place.innerHTML = ask ?? `<strong>${right ? "✓ Right." : "✗ Not quite."}</strong>${why}`;
      if (right) form.querySelector("details").open = true;
    });
  }
});
