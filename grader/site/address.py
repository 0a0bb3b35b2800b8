"""Where a site will be published, as far as its builder has been told."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from course.errors import CourseError
from course.syllabus import Lesson

# Colab opens a notebook from a GitHub repository, but not from a site. The workflow owns this
# branch and replaces it each time, so its name is one that nobody is likely to work on.
COLAB_BRANCH = "token-school-colab"

_HOST = re.compile(r"([\w-]+(\.[\w-]+)*|\[[0-9a-fA-F:]+\])(:\d{1,5})?")
_REPOSITORY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*/(?!\.+$)[A-Za-z0-9_.-]+")


@dataclass(frozen=True)
class Address:
    url: str | None = None  # with no slash at its end
    repository: str | None = None  # OWNER/NAME on GitHub

    def in_colab(self, lesson: Lesson) -> str | None:
        """The link that opens a lesson in Colab, if there can be one."""
        if not self.repository:
            return None
        place = f"{self.repository}/blob/{COLAB_BRANCH}/{lesson.filename}"
        return f"https://colab.research.google.com/github/{place}"


def _site_url(given: str) -> str:
    refusal = CourseError(
        f"--url {given!r} is not a site's address. Give the address of the folder that will hold "
        "index.html. It starts with https:// or http://, and has no spaces, password, ? or #."
    )
    try:
        parts = urlsplit(given)
        # The address goes into shell commands and Python code, so no character may be special.
        path = quote(parts.path.removesuffix("/index.html").rstrip("/"), safe="/%")
        host = parts.netloc.encode("idna").decode("ascii")
    except ValueError as error:
        raise refusal from error
    is_web_address = parts.scheme in ("http", "https") and _HOST.fullmatch(host)
    if not is_web_address or re.search(r"[\s?#]", given):
        raise refusal
    return f"{parts.scheme}://{host}{path}"


def read_address(url: str | None, repository: str | None) -> Address:
    """The command's two options, checked."""
    if repository is not None and not _REPOSITORY.fullmatch(repository):
        raise CourseError(f"--repository {repository!r} is not a GitHub repository's OWNER/NAME.")
    if repository and url is None:
        raise CourseError(
            "--repository needs --url too: a notebook that opens in Colab installs the course "
            "from the site."
        )
    return Address(None if url is None else _site_url(url), repository)
