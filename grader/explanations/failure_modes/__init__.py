"""Lesson 7: failure modes."""
