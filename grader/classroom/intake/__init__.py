"""From an LMS's download to one clean folder a student. Nothing here runs a student's code."""

from grader.classroom.intake.records import Intake, Layout, Limits, Upload
from grader.classroom.intake.take import retake, take_in

__all__ = ["Intake", "Layout", "Limits", "Upload", "retake", "take_in"]
