"""The one way to check: run an answer on cases, then compare what it did with what is expected."""
