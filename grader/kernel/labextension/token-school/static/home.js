// The home page, the bookmark that it continues from, and the contents panel.
// Only the server that `token-school start` runs has a home page.

const BOOKMARK_AFTER = 400; // milliseconds without typing or running

export function addHome(app, lab, contents) {
  const settings = app.serviceManager.serverSettings;
  const address = lab.URLExt.join(settings.baseUrl, "token-school");
  const request = (init) => lab.ServerConnection.makeRequest(address, init, settings);
  let sendBookmark = async () => {};

  const home = new lab.Widget();
  home.id = "token-school-home";
  home.addClass("ts-home");
  home.title.label = "Token School";
  home.node.tabIndex = -1;
  home.onActivateRequest = () => (home.node.querySelector(".ts-continue") ?? home.node).focus({
    preventScroll: true,
  });
  home.onAfterShow = refresh;

  let shown = "";
  async function refresh() {
    await sendBookmark();
    const failed = { html: "<p>The course cannot be reached. Run <code>token-school start</code>.</p>" };
    const { html } = await request({}).then((reply) => (reply.ok ? reply.json() : failed), () => failed);
    if (html === shown) return;
    const hadFocus = home.node.contains(document.activeElement);
    home.node.innerHTML = `<main>${(shown = html)}</main>`;
    outline?.refresh();
    if (hadFocus) home.activate();
  }
  // A command in a terminal may have changed the progress.
  window.addEventListener("focus", () => home.isVisible && refresh());

  let outline;
  class Outline extends lab.TableOfContentsModel {
    documentType = "token-school";
    async getHeadings() {
      const found = [...home.node.querySelectorAll("h2, .ts-sitting")];
      return found.map((node) => ({ text: node.textContent, level: node.matches("h2") ? 1 : 2, node }));
    }
  }
  contents?.add({
    isApplicable: (widget) => widget === home,
    createNew(widget, configuration) {
      outline = new Outline(widget, configuration);
      outline.activeHeadingChanged.connect((_, heading) => heading?.node.closest("section").scrollIntoView());
      return outline;
    },
  });

  // Close All Tabs takes even this one away.
  function attach() {
    if (home.parent) return;
    const first = [...app.shell.widgets("main")][0];
    const before = first ? { mode: "tab-before", ref: first.id } : {};
    app.shell.add(home, "main", { ...before, activate: false });
  }

  app.commands.addCommand("token-school:home", {
    label: "Token School Home",
    execute() {
      attach();
      app.shell.activateById(home.id);
      home.node.scrollTop = 0;
    },
  });
  app.commands.addKeyBinding({ command: "token-school:home", keys: ["Alt Shift H"], selector: "body" });

  // A reload keeps its file in the address, and stays in it. Without one, this is a fresh start.
  const reloaded = lab.PageConfig.getOption("treePath");
  const hasFragment = Boolean(location.hash);
  app.restored.then(async () => {
    attach();
    if (reloaded) {
      await refresh();
      const onward = home.node.querySelector(".ts-continue[data-heading]");
      if (!hasFragment && onward?.getAttribute("href").startsWith(`${reloaded}#`)) onward.click();
      return;
    }
    for (const widget of [...app.shell.widgets("main")]) {
      if (widget.id.startsWith("launcher")) widget.close();
    }
    app.shell.activateById("table-of-contents");
    app.shell.activateById(home.id);
    refresh();
  });

  function keepBookmark(panel) {
    const lesson = panel.model.getMetadata("token_school")?.lesson;
    if (!lesson) return;
    let timer;
    let touched = new Set();

    async function send() {
      clearTimeout(timer);
      const cells = panel.isDisposed ? [] : [...panel.model.cells];
      const places = [...touched].map((cell) => cells.indexOf(cell)).filter((at) => at >= 0);
      touched = new Set();
      // Run All touches every cell, and says nothing of where the learner is.
      if (!places.length || Math.max(...places) - Math.min(...places) > 20) return;
      const above = cells.slice(0, places.at(-1) + 1);
      const prose = above.filter(({ type }) => type === "markdown");
      const headings = prose.flatMap((cell) => cell.sharedModel.getSource().match(/(?<=^##? ).*/gm) ?? []);
      const place = { lesson, cell: above.at(-1).id, heading: headings.at(-1) ?? "" };
      await request({ method: "PUT", body: JSON.stringify(place) }).catch(() => {});
    }

    function touch(cell) {
      touched.delete(cell);
      touched.add(cell);
      sendBookmark = send;
      clearTimeout(timer);
      timer = setTimeout(send, BOOKMARK_AFTER);
    }

    panel.node.addEventListener("input", () => touch(panel.content.activeCell?.model));
    lab.NotebookActions.executionScheduled.connect((_, { notebook, cell }) => {
      if (notebook === panel.content) touch(cell.model);
    });
  }

  return { keepBookmark };
}
