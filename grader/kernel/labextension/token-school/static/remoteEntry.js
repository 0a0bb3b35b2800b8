// Token School's JupyterLab extension. It is plain modules, so it has no build step.
(() => {
  "use strict";

  // Browsers keep these files for a year, so each is asked for under this script's digest.
  const here = new URL(document.currentScript.src);
  const beside = (name) => new URL(name + here.search, here).href;
  const PARTS = ["running.js", "saving.js", "cells.js", "links.js", "home.js"];
  const LIBRARIES = [
    "@jupyterlab/coreutils",
    "@jupyterlab/notebook",
    "@jupyterlab/services",
    "@jupyterlab/toc",
    "@lumino/widgets",
  ];
  let shared; // JupyterLab's own packages, by name and version

  async function load() {
    const library = async (name) => (await Object.values(shared[name])[0].get())();
    const lab = Object.assign({}, ...(await Promise.all(LIBRARIES.map(library))));
    const ours = Object.assign({}, ...(await Promise.all(PARTS.map((n) => import(beside(n))))));
    const sheet = { rel: "stylesheet", href: beside("style.css") };
    document.head.append(Object.assign(document.createElement("link"), sheet));

    function activate(app, contents) {
      ours.followLinks(app, lab);
      const home = lab.PageConfig.getOption("tokenSchoolHome") && ours.addHome(app, lab, contents);
      const watched = new WeakSet(); // two views of a notebook share its context
      ours.focusGuessOnArrival(app);
      app.docRegistry.addWidgetExtension("Notebook", {
        createNew(panel, context) {
          ours.offerSolutions(panel);
          context.ready.then(() => ours.decorateCells(panel, lab));
          if (watched.has(context)) return;
          watched.add(context);
          context.sessionContext.kernelChanged.connect((_, { newValue }) => {
            if (newValue) ours.sendCodeWithEachRun(newValue, context.model, ours.guessFor);
          });
          context.ready.then(() => {
            ours.keepInStepWithFile(app, panel, context);
            if (home) home.keepBookmark(panel);
          });
        },
      });
    }
    const optional = [lab.ITableOfContentsRegistry];
    return { id: "token-school:lessons", autoStart: true, optional, activate };
  }

  // What JupyterLab expects of a prebuilt extension's entry point.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["token-school"] = {
    init: (scope) => void (shared = scope),
    get: () => load().then((plugin) => () => ({ __esModule: true, default: plugin })),
  };
})();
