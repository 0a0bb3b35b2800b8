"""Where the tests' site believes that it is published. Nothing is ever fetched from there."""

URL = "https://school.example/course"
REPOSITORY = "an-owner/a.name"
