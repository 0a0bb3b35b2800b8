import json
import os
import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def stored(tmp_path):
    """A fresh copy of what the release stored. `make.py` says how it was made."""
    with tarfile.open(Path(__file__).with_name("stored.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    # Progress trusts a check that is later than the notebook's last save, and compares nothing.
    progress = json.loads((tmp_path / "workspace/.token-school/progress.json").read_bytes())
    later = max(result["time"] for result in progress["results"].values()) + 60
    for path in tmp_path.glob("workspace/*.ipynb"):
        os.utime(path, (later, later))
    return tmp_path


@pytest.fixture
def seen(stored):
    """What the release printed about those files."""
    return json.loads((stored / "seen.json").read_bytes())
