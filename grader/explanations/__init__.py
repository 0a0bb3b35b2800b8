"""Why an answer fails: causes known by a property of its results, and the steps of a case."""
