"""What saving and loading are both tried on."""

from course.vocabularies import VOCABULARIES, load_pattern
from grader.checking.cases import TOKENIZERS

FORBIDDEN = (*TOKENIZERS, "course.exchange")
PATTERNS = (" ?[^ ]+| ", "[\"']|\n|é|日+", *map(load_pattern, VOCABULARIES))
