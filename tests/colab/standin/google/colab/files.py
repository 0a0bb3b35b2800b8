import os
import shutil


def upload():
    """The learner chooses the file in STANDIN_UPLOAD. Without one, they cancel."""
    if chosen := os.environ.get("STANDIN_UPLOAD"):
        shutil.copy(chosen, ".")
