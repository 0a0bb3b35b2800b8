"""Chapters and answers into notebooks and expected values, and the tests of the checks."""
