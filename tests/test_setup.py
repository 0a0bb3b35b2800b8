"""run.py's logic, on a stand-in project whose install is instant, and the lists of packages."""

import importlib.metadata
import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course.syllabus import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CONDA_NAMES = {"python-tzdata": "tzdata", "matplotlib-base": "matplotlib", "pytorch": "torch"}

# Found ahead of the real pip, because `python -m` looks in the current folder first.
PIP = """
import pathlib, sys, sysconfig
with open("installs.log", "a") as log:
    log.write("x")
site = pathlib.Path(sysconfig.get_path("purelib"))
assert not (site / "half-written").exists()
if pathlib.Path("fail").exists():
    (site / "half-written").touch()
    sys.exit(1)
for name in ("grader", "pytest"):
    (site / f"{name}.py").write_text(f"import sys; print({name!r}, *sys.argv[1:]); sys.exit(7)")
"""


def run(folder, *arguments):
    command = [sys.executable, folder / "run.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def test_run_py_installs_once_and_recovers(tmp_path):
    (folder := tmp_path / "a café").mkdir()
    for name in ("run.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    (folder / "pip.py").write_text(PIP, encoding="utf-8")
    (folder / "fail").touch()
    failed = run(folder)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "run this again" in failed.stderr

    (folder / "fail").unlink()
    recovered = run(folder)
    assert (recovered.returncode, recovered.stdout) == (7, "grader start\n"), recovered.stderr
    again = run(folder, "check", "my notebook")
    assert (again.stdout, again.stderr) == ("grader check my notebook\n", "")
    assert re.fullmatch(r"pytest .* -m slow\n", run(folder, "test", "-m", "slow").stdout)
    assert (folder / "installs.log").read_text() == "xx"

    with (folder / "constraints.txt").open("a", encoding="utf-8") as pins:
        pins.write("newer==1\n")
    assert run(folder).returncode == 7
    assert (folder / "installs.log").read_text() == "xxx"


@pytest.mark.parametrize(("version", "pinned"), [((3, 14, 2), True), ((3, 15, 0), False)])
def test_a_python_newer_than_the_pins_gets_the_ranges(tmp_path, monkeypatch, version, pinned):
    for name in ("run.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    commands = []
    install = runpy.run_path(str(tmp_path / "run.py"))["install"]
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "call", lambda command, **_: commands.append(command))
        patch.setattr(sys, "version_info", version)
        install()
    assert ("constraints.txt" in commands[-1]) is pinned


def test_environment_yml_asks_for_what_pyproject_does():
    listed = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))["dependencies"]
    conda = {
        canonicalize_name(CONDA_NAMES.get(need.name, need.name)): need.specifier
        for need in map(Requirement, (entry for entry in listed if isinstance(entry, str)))
    }
    assert PROJECT["requires-python"] in str(conda.pop("python"))
    del conda["pip"]
    needs = map(Requirement, PROJECT["dependencies"])
    assert conda == {canonicalize_name(need.name): need.specifier for need in needs}


def test_every_package_is_pinned_inside_its_range():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    extras = [line for extra in PROJECT["optional-dependencies"].values() for line in extra]
    for need in map(Requirement, PROJECT["dependencies"] + extras):
        assert need.name == "token-school" or pins[canonicalize_name(need.name)] in need.specifier


@pytest.mark.parametrize("package", ["course", "grader", "solutions"])
def test_every_imported_library_is_declared(package):
    owners = importlib.metadata.packages_distributions()
    needs = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"]
    declared = {canonicalize_name(Requirement(line).name) for line in needs} | {"distributed"}
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / package).rglob("*.py"))
    imported = set(
        re.findall(r"^ *(?:from|import) (\w+)[\w.]*(?: import .*| as \w+)?$", source, re.M)
    )
    outside = imported - sys.stdlib_module_names - {"course", "grader", "solutions"}
    assert {n for n in outside if not declared & set(map(canonicalize_name, owners[n]))} == set()
