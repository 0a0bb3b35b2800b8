"""From uploads to results: what to grade, where, and what was found."""
