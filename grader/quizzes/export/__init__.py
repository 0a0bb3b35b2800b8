"""The banks in the formats that an LMS imports: `moodle_xml`, and `qti_zip` for Canvas."""

from grader.quizzes.export.moodle import moodle_xml
from grader.quizzes.export.qti import qti_zip

__all__ = ["moodle_xml", "qti_zip"]
