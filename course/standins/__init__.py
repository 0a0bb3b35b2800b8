"""Real libraries behind the signatures of the exercises that later lessons build on.

`grader.mine` gives one of these where the learner's own answer is missing or wrong.
"""
