"""Drive a real JupyterLab in Chromium.

    with jupyterlab(tmp_path) as lab:
        lab.create("demo.ipynb", ["1 + 1"])
        lab.open("demo.ipynb")
        assert "2" in lab.run_cell(0).inner_text()

Import it as `tests.jupyterlab`. The server listens on loopback, wants a token, and keeps its
settings in a temporary folder.
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import pytest

SECONDS = 120  # for any one wait; a busy CI machine is slow to start a kernel
COMMAND = (sys.executable, "-m", "jupyterlab", "--no-browser", "--port={port}")
START = (sys.executable, "-m", "grader", "start", "--no-browser", "--port={port}")
SHOWN = ".jp-NotebookPanel:not(.lm-mod-hidden, [style*='content-visibility: hidden'])"

_PANEL = "window.jupyterapp.shell.currentWidget"
_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Otherwise a cell that is out of sight is not in the page.
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}


class Lab:
    """A page on a running server. A cell is named by its index, or by text in its source."""

    def __init__(self, page, url, token, folder):
        self.page, self.url, self.token, self.folder = page, url, token, folder

    def create(self, name, sources):
        """Write a notebook of code cells into the server's folder."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)

    def open(self, name):
        """Load the page afresh with only this notebook open, and wait for its kernel."""
        self.page.goto(f"{self.url}lab?reset&token={self.token}")
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate("async () => { await window.jupyterapp.restored }")
        self.command("docmanager:open", path=name, factory="Notebook")
        self.page.evaluate("window.jupyterapp.shell.collapseLeft()")
        self._wait_for_kernel()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def visit(self):
        """Go to the address that the server prints."""
        self.page.goto(f"{self.url}?token={self.token}")
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate("async () => { await window.jupyterapp.restored }")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def active_cell(self):
        """The open file's name, and the active cell's id, type, source and metadata."""
        return self.page.evaluate(
            f"""() => {{
                const panel = {_PANEL}, cell = panel?.content?.activeCell?.model;
                return {{...cell?.toJSON(), file: panel?.context?.path}};
            }}"""
        )

    def wait_for_cells(self):
        """Wait until the open notebook has a kernel, and no cell is running."""
        self.page.wait_for_function(
            f"""() => {_PANEL}.sessionContext?.session?.kernel?.status === "idle" &&
                [...{_PANEL}.model.cells].every(cell => cell.executionState !== "running")""",
            timeout=5 * SECONDS * 1000,
        )

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands and wait for it to end."""
        self.page.evaluate(
            """([name, args, seconds]) => Promise.race([
                window.jupyterapp.commands.execute(name, args).then(() => null),
                new Promise((_, fail) =>
                    setTimeout(() => fail(new Error(`${name} did not end`)), seconds * 1000)),
            ])""",
            [name, arguments, SECONDS],
        )

    def index(self, cell):
        """The position of a cell: for text, of the first code cell that holds it."""
        if isinstance(cell, int):
            return cell
        found = self.page.evaluate(
            f"""text => {_PANEL}.content.widgets.findIndex(({{model}}) =>
                model.type === "code" && model.sharedModel.getSource().includes(text))""",
            cell,
        )
        assert found >= 0, f"No code cell holds {cell!r}."
        return found

    def _cell(self, index):
        """JupyterLab keeps only the cells in sight on the page, so they cannot be counted."""
        notebook = self.page.locator(f"{SHOWN} .jp-Notebook")
        return notebook.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')

    def _select(self, index):
        self.page.evaluate(
            f"""async index => {{
                const notebook = {_PANEL}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index);
            }}""",
            index,
        )

    def output(self, cell):
        """A locator for a cell's outputs."""
        return self._cell(self.index(cell)).locator(".jp-Cell-outputArea")

    def run_cell(self, cell):
        """Run a cell to its end, and return a locator for its outputs."""
        self._select(index := self.index(cell))
        self.command("notebook:run-cell")
        return self.output(index)

    def set_cell_text(self, cell, text):
        """Replace a cell's source."""
        self.page.evaluate(
            f"([index, text]) => {_PANEL}.content.widgets[index].model.sharedModel.setSource(text)",
            [self.index(cell), text],
        )

    def type_into(self, cell, text):
        """Replace a cell's source at the keyboard."""
        index = self.index(cell)
        self._select(index)
        self.command("notebook:enter-edit-mode")
        self._cell(index).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text.strip())

    def sources(self):
        return self.page.evaluate(f"[...{_PANEL}.model.cells].map(c => c.sharedModel.getSource())")

    def is_saved(self):
        return not self.page.evaluate(f"{_PANEL}.model.dirty")

    def source(self, cell):
        return self.sources()[self.index(cell)]

    def add_cell(self, index, source):
        self.page.evaluate(
            f"""([index, source]) => {{
                {_PANEL}.model.sharedModel.insertCell(index, {{cell_type: "code", source}});
            }}""",
            [index, source],
        )
        return index

    def delete_cell(self, index):
        self.page.evaluate(f"index => {_PANEL}.model.sharedModel.deleteCell(index)", index)

    def wait_until(self, condition):
        deadline = time.monotonic() + SECONDS
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            self.page.wait_for_timeout(100)

    def interrupt(self, cell, has_begun):
        """Run a cell, press Stop once it has begun, and return what it then shows."""
        self._select(index := self.index(cell))
        self.page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-cell') }")
        self.wait_until(has_begun)
        self.command("notebook:interrupt-kernel")
        self.wait_until(lambda: "Interrupt" in self.output(index).inner_text())
        self._wait_for_kernel()
        return self.output(index).inner_text().strip()

    def restart_kernel(self):
        """Restart the kernel, without the dialog that asks first."""
        self.page.evaluate(f"async () => {{ await {_PANEL}.sessionContext.restartKernel() }}")
        self._wait_for_kernel()

    def save(self):
        """Save the notebook, and return it as it now is on disk."""
        self.command("docmanager:save")
        return nbformat.read(self.folder / self.page.evaluate(f"{_PANEL}.context.path"), 4)

    def switch_theme(self, theme):
        """Change to the `light` or the `dark` theme."""
        name = f"JupyterLab {theme.title()}"
        self.command("apputils:change-theme", theme=name)
        self.page.locator(f'body[data-jp-theme-name="{name}"]').wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def screenshot(self, path, cell=None):
        """Save a picture of the window, or of one cell's outputs."""
        (self.page if cell is None else self.output(cell)).screenshot(path=path)

    def _wait_for_kernel(self):
        self.page.wait_for_function(
            f"""() => {{
                const kernel = {_PANEL}?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }}"""
        )


def _launch(playwright):
    from playwright.sync_api import Error

    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if found is None and not Path(playwright.chromium.executable_path).exists():
        pytest.skip("Chromium is not installed. `playwright install chromium` fetches it.")
    try:
        return playwright.chromium.launch(executable_path=found)
    except Error as error:
        pytest.fail(f"Chromium is installed but did not start: {error}")


def _environment(home, folder, settings):
    """Variables that keep the server away from the user's own settings, and off the network."""
    config = {
        "ServerApp": {"ip": "127.0.0.1", "allow_root": True, "root_dir": str(folder)},
        "LabApp": {
            "expose_app_in_browser": True,
            "open_browser": False,
            "extension_manager": "readonly",
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        },
    }
    files = {f"settings/{name}.jupyterlab-settings": value for name, value in settings.items()}
    for name, value in {"config/jupyter_server_config.json": config, **files}.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(value), encoding="utf-8")
    return {
        "JUPYTER_TOKEN": secrets.token_hex(16),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "IPYTHONDIR": str(home / "ipython"),
    }


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_for_server(process, home):
    """What the server says of itself, since the command may choose its own port and token."""
    deadline = time.monotonic() + SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for path in (home / "runtime").glob("jpserver-*.json"):
            with suppress(ValueError, OSError):  # half written, or not yet listening
                server = json.loads(path.read_text(encoding="utf-8"))
                socket.create_connection(("127.0.0.1", server["port"]), timeout=1).close()
                return server
        time.sleep(0.2)
    log = (home / "server.log").read_text(encoding="utf-8", errors="replace")
    pytest.fail(f"JupyterLab did not start:\n{log[-3000:]}")


def _stop(process):
    """End the server and its kernels, which have process groups of their own."""
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(process.pid)
        for member in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@contextmanager
def jupyterlab(folder, command=COMMAND, env=None, size=(1280, 1000), settings=_SETTINGS):
    """Run `command` in `folder` to start a server, and yield a `Lab` on it.

    `{port}` in the command stands for a free port, and `env` adds environment variables. With
    `settings={}` JupyterLab is as a learner gets it. Without Playwright or Chromium the test
    is skipped.
    """
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
    with ExitStack() as stack:
        browser = _launch(stack.enter_context(api.sync_playwright()))
        stack.callback(browser.close)
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        port = str(_free_port())
        process = subprocess.Popen(
            [str(part).replace("{port}", port) for part in command],
            cwd=folder,
            env={**os.environ, **_environment(home, folder, settings), **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=stack.enter_context((home / "server.log").open("wb")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(lambda: process.poll() is None and _stop(process))
        server = _wait_for_server(process, home)
        page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.set_default_timeout(SECONDS * 1000)
        page.on("dialog", lambda dialog: dialog.accept())  # "leave this page?"
        api.expect.set_options(timeout=SECONDS * 1000)
        url = f"http://127.0.0.1:{server['port']}{server['base_url']}"
        yield Lab(page, url, server["token"], Path(server["root_dir"]))
