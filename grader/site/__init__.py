"""The course and its manual as a static site. Sphinx renders the sources that we prepare."""
