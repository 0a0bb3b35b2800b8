"""One package a lesson and one module an exercise, with its points, cases and hints."""
