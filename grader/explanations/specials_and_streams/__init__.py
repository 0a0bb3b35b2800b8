"""Lesson 4: special tokens and streams."""
