import os

import pytest
from filelock import FileLock

from tests.notebooks import command
from tests.site.published import REPOSITORY, URL


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site. Under xdist, the first worker that needs it builds it for all."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    folder = base / "served" / "the sité"
    with FileLock(base / "site.lock"):
        if not (folder / "index.html").exists():
            result = command("site", folder, "--url", f"{URL}/", "--repository", REPOSITORY)
            assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return folder
