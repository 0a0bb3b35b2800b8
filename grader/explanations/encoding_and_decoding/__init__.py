"""Lesson 3: encoding and decoding."""
