"""The banks in the formats that an LMS imports: `moodle_xml`, and `qti_zip` for Canvas."""

from grader.quizzes.export_moodle import moodle_xml
from grader.quizzes.export_qti import qti_zip

__all__ = ["moodle_xml", "qti_zip"]
