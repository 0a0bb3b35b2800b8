import os
from pathlib import Path


def mount(mountpoint):
    """The learner's Drive is the folder in STANDIN_DRIVE. Without one, they refuse."""
    if not (drive := os.environ.get("STANDIN_DRIVE")):
        raise Exception("credential propagation was unsuccessful")
    if not Path(mountpoint).exists():
        Path(mountpoint).mkdir()
        Path(mountpoint, "MyDrive").symlink_to(drive)
