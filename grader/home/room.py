"""A quiet JupyterLab. All of it holds for this one server: no file of the user's is changed."""

import os
from contextlib import chdir
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web

from grader.home.page import home_html
from grader.kernel import LAB_EXTENSIONS
from grader.study.place import read_place, record_place
from grader.workspace import STATE

_NOT_FOR_LEARNERS = [
    "@jupyter-notebook/lab-extension",
    "@jupyter/nbgrader:course-list",
    "@jupyter/nbgrader:create-assignment",
    "@jupyter/nbgrader:formgrader",
    "@jupyter/nbgrader:validate-assignment",
    "@jupyterlab/extensionmanager-extension",
    "jupyterlab-jupytext",
]
_FOR_AN_EXCHANGE = ["@jupyter/nbgrader:assignment-list", "@jupyter/nbgrader:menu"]


class Home(APIHandler):
    """Gives the home page, and takes the bookmark."""

    @web.authenticated
    def get(self) -> None:
        self.finish({"html": home_html()})

    @web.authenticated
    def put(self) -> None:
        if (place := read_place(self.get_json_body())) is None:
            raise web.HTTPError(400, "A place has a lesson, a heading and a cell.")
        record_place(place)
        self.finish({})


def options(workspace: Path) -> list[str]:
    return [
        f"--LabApp.extra_labextensions_path={LAB_EXTENSIONS}",  # however the course was installed
        f"--LabApp.app_settings_dir={Path(__file__).with_name('settings')}",  # only defaults
        f"--LabApp.workspaces_dir={workspace / STATE / 'tabs'}",  # not those of other projects
        "--LabApp.extension_manager=readonly",  # these three would reach for the network
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]


def has_exchange(workspace: Path) -> bool:
    """Whether nbgrader is set up here to fetch and hand in assignments, as its own list sees it."""
    from nbgrader.exchange.default import Exchange
    from nbgrader.server_extensions.assignment_list.handlers import AssignmentList

    with chdir(workspace):
        config = AssignmentList().load_config()
    is_configured = any(section.startswith("Exchange") and config[section] for section in config)
    return is_configured or os.path.isdir(Exchange.root.default_value)  # noqa: PTH112


def furnish(server: Any, workspace: Path) -> None:
    """Add the home page to an initialised server, and hide what a learner never needs."""
    server.web_app.add_handlers(".*$", [(url_path_join(server.base_url, "token-school"), Home)])
    hidden = _NOT_FOR_LEARNERS + ([] if has_exchange(workspace) else _FOR_AN_EXCHANGE)

    def change(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
        disabled = sorted({*page["disabledExtensions"], *hidden})
        return {**page, "disabledExtensions": disabled, "tokenSchoolHome": True}

    server.web_app.settings["page_config_hook"] = change
