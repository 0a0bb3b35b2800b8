"""The one way to check: run an answer on cases, then compare what was seen with what is expected."""
