"""Lesson 2: training BPE."""
