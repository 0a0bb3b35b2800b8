"""What the lessons stand on: data, token views, plots and models. It holds no exercise's answer."""

from course.waiting_for_torch import guard_import

guard_import()
