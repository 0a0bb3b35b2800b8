"""Lesson 6: known mistakes, and right answers written another way."""
