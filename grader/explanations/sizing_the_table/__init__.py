"""Lesson 5: sizing the vocabulary and the embedding table."""
