"""A class stores its hidden values by position, so a released case never changes or moves.

Add a case after all the others, and draw nothing from `rng` for it until they have been made.
"""

import json
from pathlib import Path

import pytest

from tests.released.recording import HIDDEN_SEED, inputs_digest, values_digest

RELEASED = json.loads(Path(__file__).with_name("cases.json").read_bytes())


@pytest.mark.parametrize("name", RELEASED["visible"])
def test_the_released_cases_come_first_and_are_unchanged(name):
    visible, hidden = RELEASED["visible"][name], RELEASED["hidden"][name]
    assert values_digest(name, visible["count"]) == visible["values"], __doc__
    assert inputs_digest(name, 0, visible["count"]) == visible["inputs"], __doc__
    assert inputs_digest(name, HIDDEN_SEED, hidden["count"]) == hidden["inputs"], __doc__
