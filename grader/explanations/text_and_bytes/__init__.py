"""Lesson 1: text, bytes and the bill."""
