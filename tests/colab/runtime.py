"""A pretend Colab: a kernel with its shell's name, and notebooks as it gives them for download."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager

from course.syllabus import find_lesson
from grader import catalog, cells, reference
from grader.authoring.colab import colab_notebook

WHEEL = "token_school-0.1.0-py3-none-any.whl"
SITE = "https://school.example/tokens"
_STANDIN = Path(__file__).parent / "standin"


def form(number, site=SITE, solved=False, wheel=WHEEL, **answers):
    """A lesson's Colab form with every answer right, or every one blank, but for those given."""
    lesson = find_lesson(number)
    notebook = colab_notebook(lesson, wheel, site)
    right = {name: reference.answer_source(name) for name in catalog.names(lesson) if solved}
    by_id = {cells.answer_id(name): source for name, source in (right | answers).items()}
    for cell in notebook.cells:
        cell.source = by_id.get(cell.id, cell.source)
    return notebook


def ticked(source):
    """The first cell, after a click on its box."""
    assert " = False  # @param" in source
    return source.replace(" = False  # @param", " = True  # @param")


def downloaded(notebook):
    """Its JSON as Colab writes it: format 4.0, with ids in the metadata and state for widgets."""
    found = json.loads(json.dumps(notebook))
    view = {"version_major": 2, "version_minor": 0, "model_id": "a1"}
    for number, cell in enumerate(found["cells"], 1):
        cell["metadata"]["id"] = cell.pop("id")
        if "quiz(" in cell["source"] and cell["cell_type"] == "code":
            data = {"application/vnd.jupyter.widget-view+json": view, "text/plain": ["A quiz"]}
            cell["outputs"] = [{"output_type": "display_data", "data": data, "metadata": {}}]
            cell["execution_count"] = number
            cell["metadata"] |= {"outputId": "9070ed9b", "colab": {"referenced_widgets": ["a1"]}}
        cell["source"] = cell["source"].splitlines(keepends=True)
    model = {"model_module": "@jupyter-widgets/controls", "model_name": "VBoxModel", "state": {}}
    found["metadata"]["widgets"] = {"application/vnd.jupyter.widget-state+json": {"a1": model}}
    return found | {"nbformat_minor": 0}


def kernel_spec(folder, python):
    """Makes `folder` a place in which Jupyter finds the pretend kernel, as `python3`."""
    kernel = "--IPKernelApp.kernel_class=google.colab._shell.Kernel"
    spec = {
        "argv": [str(python), "-m", "ipykernel_launcher", kernel, "-f", "{connection_file}"],
        "env": {"PYTHONPATH": str(_STANDIN), "PYTHONDONTWRITEBYTECODE": "1"},
        "display_name": "Python 3",
        "language": "python",
    }
    (place := folder / "kernels" / "python3").mkdir(parents=True, exist_ok=True)
    (place / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")


def environment(machine, **settings):
    """That of a runtime whose disk is the folder `machine`. It has none of our variables."""
    for name in ("content", "root"):
        (machine / name).mkdir(parents=True, exist_ok=True)
    usual = {k: v for k, v in os.environ.items() if not k.startswith("TOKEN_SCHOOL_")}
    return usual | {"HOME": str(machine / "root")} | {k: str(v) for k, v in settings.items()}


class Output(str):
    """A cell's text, with its HTML, and whether it failed."""

    html = ""
    failed = False


@contextmanager
def runtime(machine, python=sys.executable, **settings):
    """Gives a function that runs a cell in a new kernel."""
    kernel_spec(machine, python)
    specs = KernelSpecManager(kernel_dirs=[str(machine / "kernels")])
    manager = KernelManager(kernel_name="python3", kernel_spec_manager=specs)
    manager.start_kernel(env=environment(machine, **settings), cwd=machine / "content")
    client = manager.client()

    def run(source):
        messages = []
        reply = client.execute_interactive(source, output_hook=messages.append, timeout=1800)
        contents = [message["content"] for message in messages]
        shown = [c["data"] for m, c in zip(messages, contents) if "display" in m["msg_type"]]
        shown += [c["data"] for m, c in zip(messages, contents) if "result" in m["msg_type"]]
        texts = [c.get("text") or "\n".join(c.get("traceback", ())) for c in contents]
        output = Output("\n".join(filter(None, texts + [d.get("text/plain") for d in shown])))
        output.html = "".join(data.get("text/html", "") for data in shown)
        output.failed = reply["content"]["status"] != "ok"
        return output

    try:
        client.start_channels()
        client.wait_for_ready(120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
