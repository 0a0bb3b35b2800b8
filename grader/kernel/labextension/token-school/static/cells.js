// What a lesson's cells gain on the screen: folded code, a box for a guess, and a veil over prose
// that would give the result away. All of it follows from cell metadata, and changes no source.

const GUESS = "token_school_guess"; // the learner's, in the metadata of the cell that asks
const DOUBLE_CLICK = 800; // milliseconds
const marks = (cell) => cell.getMetadata("token_school") ?? {};
const isRunning = (cell) => cell.executionState === "running";
const write = (node, text) => node.textContent === text || (node.textContent = text);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The notebook would otherwise take a double click here as a wish to edit the cell.
function controls(className, ...children) {
  const made = element("div", { className }, ...children);
  made.addEventListener("dblclick", (event) => event.stopPropagation());
  return made;
}

const button = (text, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, text);

// The guess that goes to the kernel with the code cell at this index.
export function guessFor(cells, index) {
  if (!cells[index] || !marks(cells[index]).shows_result) return undefined;
  for (let at = index; at >= 0 && (at === index || !marks(cells[at]).shows_result); at--) {
    const typed = marks(cells[at]).guess && cells[at].getMetadata(GUESS);
    if (typed) return { cell: cells[at].id, typed: String(typed) };
  }
}

// A cell that ends in a note is waiting for something, such as an answer that passes.
function hasResult(cell) {
  const last = cell.outputs?.length && cell.outputs.get(cell.outputs.length - 1);
  if (!last || last.type === "error" || isRunning(cell)) return false;
  return !String(last.data["text/html"] ?? "").includes('class="ts-note"');
}

export function focusGuessOnArrival(app) {
  let timer; // only the latest: an earlier one would take the focus back after a quick guess
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id !== "notebook:run-cell-and-select-next") return;
    const notebook = app.shell.currentWidget?.content;
    // After JupyterLab has itself given the focus to the next cell.
    clearTimeout(timer);
    timer = setTimeout(() => {
      const form = notebook?.activeCell?.node.querySelector(".ts-guess:not([hidden])");
      form?.scrollIntoView({ block: "center" }); // the code that it asks about is under it
      (form?.querySelector("input") ?? form)?.focus({ preventScroll: true });
    }, 150);
  });
}

export function decorateCells(panel, { NotebookActions }) {
  const notebook = panel.content;
  if (!panel.model.getMetadata("token_school")) return;
  panel.addClass("ts-lesson-page");
  const redraws = new WeakMap();
  const hasShown = new WeakSet(); // so that running a cell again hides nothing
  const lifted = new WeakSet();
  let growth;
  const indexOf = (cell) => notebook.widgets.indexOf(cell);
  const isResult = ({ model }) => model.type === "code" && marks(model).shows_result;

  function isRevealed(result) {
    if (!result) return true;
    const { model } = result;
    const isCleared = !model.outputs?.length && !model.executionCount && !isRunning(model);
    if (isCleared) hasShown.delete(model);
    else if (!hasShown.has(model) && hasResult(model)) hasShown.add(model);
    return hasShown.has(model) || lifted.has(model);
  }

  // The page moves after a first click, so the second of a double click would hit another cell.
  let ranAt = -Infinity;
  for (const name of ["mousedown", "click", "dblclick"]) {
    panel.node.addEventListener(name, (event) => {
      if (event.detail < 2 || performance.now() - ranAt > DOUBLE_CLICK) return;
      event.preventDefault();
      event.stopPropagation();
    }, true);
  }

  function run(first, last = first) {
    ranAt = performance.now();
    const cells = notebook.widgets.slice(indexOf(first), indexOf(last) + 1);
    notebook.deselectAll();
    notebook.activeCellIndex = indexOf(last);
    notebook.mode = "command";
    last.node.focus({ preventScroll: true });
    makeRoom(first);
    NotebookActions.runCells(notebook, cells, panel.sessionContext);
  }

  // The learner asked for this cell's output, so it must not appear out of sight.
  function makeRoom(cell) {
    const edges = (widget) => widget.node.getBoundingClientRect();
    const room = edges(notebook).bottom - edges(cell).bottom;
    notebook.outerNode.scrollBy(0, Math.max(0, edges(notebook).height * 0.7 - room));
    // JupyterLab holds the active cell still, so a training's curve above it grows off the top.
    growth?.disconnect();
    growth = new ResizeObserver(() => setTimeout(() => {
      if (cell.isDisposed || !isRunning(cell.model)) return;
      const lost = edges(notebook).top - edges(cell.outputArea).top;
      if (lost > 0 && lost < edges(cell.outputArea).height) notebook.outerNode.scrollBy(0, -lost - 20);
    }, 100));
    growth.observe(cell.outputArea.node);
  }

  function guessBox(cell) {
    const { question, choices, unit } = marks(cell.model).guess;
    const result = () => notebook.widgets.slice(indexOf(cell)).find(isResult);
    const submit = (typed) => {
      if (typed.trim()) cell.model.setMetadata(GUESS, typed.trim());
      run(cell, result() ?? cell);
    };
    const box = element("input", { type: "text", value: cell.model.getMetadata(GUESS) ?? "" });
    box.setAttribute("aria-label", `Your guess. ${question}`);
    const fields = choices?.map((choice) => button(choice, () => submit(choice))) ??
      [box, element("span", {}, unit), button("Guess and run", () => submit(box.value), "ts-main")];
    const title = element("div", {}, element("strong", {}, "Your guess. "), question);
    const form = controls("ts-guess", title, element("div", {}, ...fields));
    form.tabIndex = -1;
    form.dataset.lmSuppressShortcuts = "true"; // Shift+Enter here has to take the guess along
    form.setAttribute("role", "group");
    form.setAttribute("aria-label", question);
    form.onkeydown = (event) => {
      if (event.key === "Escape") cell.node.focus();
      if (event.key !== "Enter" || (event.target.matches("button") && !event.shiftKey)) return;
      event.preventDefault();
      submit(box.value);
    };
    return [form, () => {
      form.hidden = isRevealed(result());
      for (const each of choices ? fields : []) {
        each.setAttribute("aria-pressed", each.textContent === cell.model.getMetadata(GUESS));
      }
    }];
  }

  function foldBar(cell) {
    const start = button("", () => run(cell), "ts-run");
    const label = element("span", { className: "ts-label" });
    const toggle = button("", () => (cell.inputHidden = !cell.inputHidden), "ts-toggle");
    return [controls("ts-fold", start, label, toggle), () => {
      write(label, cell.model.sharedModel.getSource().split("\n")[0].replace(/^# /, ""));
      write(start, isRunning(cell.model) ? "Running…" : "▶ Run");
      write(toggle, cell.inputHidden ? "Show code" : "Hide code");
      toggle.setAttribute("aria-expanded", !cell.inputHidden);
    }];
  }

  function veil(cell) {
    const result = () => notebook.widgets.slice(0, indexOf(cell)).findLast(isResult);
    const lift = () => {
      lifted.add(result().model);
      cell.node.focus({ preventScroll: true });
      redraw();
    };
    const note = controls("ts-veil", "This could give the result away, so it waits until " +
      "the result is shown.", button("Show it now", lift));
    return [note, () => {
      const isVeiled = !isRevealed(result());
      const above = notebook.widgets[indexOf(cell) - 1];
      note.hidden = !isVeiled || Boolean(above && marks(above.model).gives_result);
      cell.toggleClass("ts-veiled", isVeiled);
      if (cell.inputArea) cell.inputArea.node.inert = isVeiled;
    }];
  }

  async function decorate(cell) {
    await cell.ready;
    if (cell.isDisposed) return;
    const { model } = cell;
    const parts = [];
    const isCode = model.type === "code";
    if (isCode && marks(model).guess) parts.push(guessBox(cell));
    if (marks(model).gives_result) parts.push(veil(cell));
    if (isCode && model.getMetadata("tags")?.includes("hide-input")) parts.push(foldBar(cell));
    cell.toggleClass("ts-answer", model.id.startsWith("ts-answer-"));
    cell.toggleClass("ts-check", model.id.startsWith("ts-check-"));
    cell.node.querySelector(".jp-Cell-header").append(...parts.map(([node]) => node));
    redraws.set(cell, () => parts.forEach(([, draw]) => draw()));
    redraws.get(cell)();
    model.stateChanged.connect(redrawSoon);
  }

  function redraw() {
    for (const cell of notebook.isDisposed ? [] : notebook.widgets) {
      if (redraws.has(cell)) redraws.get(cell)();
      else redraws.set(cell, () => {}) && decorate(cell);
    }
  }

  let timer = null;
  function redrawSoon() {
    timer ??= setTimeout(() => {
      timer = null;
      redraw();
    }, 30);
  }

  // The model's own signals miss some changes, such as a cell being unfolded.
  panel.model.sharedModel.ydoc.on("update", redrawSoon);
  redraw();
}
