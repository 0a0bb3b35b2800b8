"""The one exception that the course raises for input it cannot use."""


class CourseError(Exception):
    """Something a user can mend. The message names the cause and is shown without a traceback."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows."""
        return str(self).split("\n")
