"""A quiz as a page, as widgets and in a terminal."""
