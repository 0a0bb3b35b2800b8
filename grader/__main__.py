"""`python -m grader` is `token-school`."""

from grader.cli import main

raise SystemExit(main())
