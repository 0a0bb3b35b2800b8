// What the page and the kernel say to each other.

const ATTACH = "try: get_ipython().extension_manager.load_extension('grader.kernel')\n" +
  "except ImportError: pass";

const usesGrader = (code) => code.some((source) => /^from grader import .*\bcheck\b/m.test(source));

// So that a check can judge what is on the screen, and a guess can be shown beside its result.
export function sendCodeWithEachRun(kernel, model, guessFor) {
  const execute = kernel.requestExecute.bind(kernel);
  let attached = false;
  kernel.statusChanged.connect((_, status) => {
    if (["starting", "restarting", "autorestarting"].includes(status)) attached = false;
  });
  kernel.requestExecute = (content, disposeOnDone, metadata) => {
    const cells = [...model.cells].filter(({ type }) => type === "code");
    const code = cells.map((cell) => cell.sharedModel.getSource());
    if (!content.silent && (model.getMetadata("token_school") || usesGrader(code))) {
      if (!attached) execute({ code: ATTACH, silent: true, stop_on_error: false });
      attached = true;
      const cell = cells.findIndex(({ id }) => id === metadata?.cellId);
      metadata = { ...metadata, token_school: { code, cell, guess: guessFor(cells, cell) } };
    }
    return execute(content, disposeOnDone, metadata);
  };
}

// A verdict's last fold holds only the call. So no answer is saved in the notebook, and the
// kernel can note that the learner looked.
export function offerSolutions(panel) {
  const fill = ({ target: fold }) => {
    if (!fold.matches(".ts-solution[open]")) return;
    const body = fold.lastElementChild;
    const name = /^Run solution\("(\w+)"\)/.exec(body.textContent)?.[1];
    const kernel = panel.sessionContext.session?.kernel;
    if (!name || !kernel) return;
    const call = body.innerHTML;
    body.textContent = "Asking the kernel…";
    const code = `__import__("grader").solution("${name}")`;
    const request = kernel.requestExecute({ code, silent: true, stop_on_error: false });
    let shown = "";
    request.onIOPub = ({ content }) => void (shown += content.data?.["text/html"] ?? "");
    request.done.catch(() => {}).then(() => (body.innerHTML = shown || call));
  };
  panel.node.addEventListener("toggle", fill, true);
}
