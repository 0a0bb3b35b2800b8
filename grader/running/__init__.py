"""Running a saved notebook's answers, and nothing else in it."""
