"""What the first cell of a lesson's Colab form does once the course is installed."""


def start(site: str | None = None, keep_in_drive: bool = False) -> None:
    """Get the runtime ready for a lesson."""
