"""A class: its folder, what students get, grading with nobody watching, and the results."""
