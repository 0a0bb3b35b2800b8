"""Checkpoint quizzes: banks of questions as data, and the ways to ask, mark and export them."""
