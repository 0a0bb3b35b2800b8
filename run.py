"""Set Token School up in .venv, then start it. Needs only Python 3.11 or later.

python run.py          open the course in JupyterLab
python run.py test     run the tests; further arguments go to pytest
python run.py ARGS     run `token-school ARGS`
"""

import sys
from pathlib import Path

OLDEST = (3, 11)
ROOT = Path(__file__).resolve().parent


def main() -> int:
    if sys.version_info < OLDEST:
        sys.exit(f"Token School needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not (ROOT / "grader").is_dir():  # as when Windows opens one file from inside a zip
        sys.exit(
            "run.py needs the rest of its folder. Unpack the whole download, and run it there."
        )
    sys.path.insert(0, str(ROOT))
    from grader.installing.launch import launch

    return launch(ROOT, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
