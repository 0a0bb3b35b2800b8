import pytest

from tests.installing.stand_in import indexes, use_only


@pytest.fixture
def index(tmp_path, monkeypatch):
    (tools := tmp_path / "tools").mkdir()
    with indexes(tmp_path / "index") as server:
        use_only(server, monkeypatch, tools)
        yield server
