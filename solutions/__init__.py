"""The reference answers, one module a lesson, and the known mistakes."""
