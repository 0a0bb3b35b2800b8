// Keeps a lesson and its file alike, so that nothing asks to be saved and commands see all that is typed.

const SAVE_AFTER = 300; // milliseconds without a change
const LOOK_EVERY = 1000; // milliseconds, for a change to the file

const sourceOf = (cell) => cell.sharedModel.getSource();
const allText = (model) => JSON.stringify([...model.cells].map((c) => [c.id, sourceOf(c)]));
const isLesson = (model) => Boolean(model.getMetadata("token_school"));

export function keepInStepWithFile(app, panel, context) {
  const { contents } = app.serviceManager;
  const { model } = context;
  let savedText = allText(model);
  let queue = Promise.resolve();
  let waiting = false;
  let timer;

  // One at a time: JupyterLab would take a save that is under way for someone else's change.
  const inTurn = (work) => (queue = queue.then(work, work));
  const plainSave = context.save.bind(context);
  context.save = () => inTurn(save);

  // A command may change the file just as a save begins. JupyterLab would then ask which copy
  // to lose. The save is given up instead, and the next look at the file keeps both.
  const askWhichCopy = context._raiseConflict?.bind(context);
  context._raiseConflict = async (...details) => {
    if (!isLesson(model)) return askWhichCopy(...details);
    throw Object.assign(new Error("The file has changed."), { name: "ModalCancelError" });
  };

  async function save() {
    const text = allText(model);
    await plainSave();
    savedText = text;
  }

  async function fileHasChanged() {
    const file = await contents.get(context.path, { content: false, hash: true }).catch((error) => {
      if (error.response?.status !== 404) throw error;
      return context.contentsModel; // it has been moved away, and the next edit saves it again
    });
    const known = context.contentsModel;
    const key = file.hash && known.hash ? "hash" : "last_modified";
    return file[key] !== known[key];
  }

  async function keepTypedCopy() {
    const parts = context.path.split("/");
    const name = parts.pop().replace(/\.ipynb$/, "");
    const folder = [...parts, "backups"].join("/");
    const time = new Date().toISOString().replaceAll(":", "");
    const path = `${folder}/${name} unsaved ${time}.ipynb`;
    await contents.save(folder, { type: "directory" });
    await contents.save(path, { type: "notebook", format: "json", content: model.toJSON() });
    return path;
  }

  async function reload() {
    await contents.get(context.path, { type: "notebook" }); // a damaged file stops it here
    const before = new Map(JSON.parse(savedText));
    const copy = allText(model) !== savedText && (await keepTypedCopy());
    const place = panel.content.activeCell?.model?.id;
    const typed = new Map(JSON.parse(allText(model)));
    await context.revert();
    savedText = allText(model);
    // An edit goes back into its cell, unless the file has changed that very cell.
    for (const cell of model.cells) {
      const edit = typed.get(cell.id) ?? sourceOf(cell);
      if (before.get(cell.id) === sourceOf(cell) && edit !== sourceOf(cell)) {
        cell.sharedModel.setSource(edit);
      }
    }
    const index = [...model.cells].findIndex(({ id }) => id === place);
    if (index >= 0 && !panel.isDisposed) {
      panel.content.activeCellIndex = index;
      panel.content.scrollToItem(index).catch(() => {});
    }
    const kept = copy ? ` Your last edits are in ${copy}` : "";
    await app.commands.execute("apputils:notify", {
      message: `The file changed, so it was opened again.${kept}`,
      options: { autoClose: copy ? false : 5000 },
    });
  }

  async function reconcile() {
    if (await fileHasChanged()) return reload();
    // New output alone can wait until the cell has ended.
    const idle = context.sessionContext.session?.kernel?.status === "idle";
    const unsaved = allText(model) !== savedText || (model.dirty && idle);
    if (unsaved && context.contentsModel.writable) await save();
  }

  function step() {
    if (waiting || context.isDisposed || !isLesson(model)) return;
    waiting = true;
    inTurn(reconcile)
      .catch((error) => console.warn("Token School could not reach the lesson's file.", error))
      .finally(() => (waiting = false));
  }

  model.contentChanged.connect(() => {
    clearTimeout(timer);
    timer = setTimeout(step, SAVE_AFTER);
  });
  const looking = setInterval(step, LOOK_EVERY);
  context.disposed.connect(() => clearInterval(looking));
}
