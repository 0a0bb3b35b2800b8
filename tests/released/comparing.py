"""Comparing today's output with the release's, where additions are allowed."""


def lost(old, new, where=""):
    """The paths of the JSON values that are gone or different. Sentences may be reworded."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{where}/{key}" for key in old if key not in new]
        kept = [key for key in old if key in new and key not in ("message", "output")]
        return gone + [path for key in kept for path in lost(old[key], new[key], f"{where}/{key}")]
    if isinstance(old, list) and isinstance(new, list):
        return lost(_by_name(old), _by_name(new), where)
    # A wrong answer that had no named mistake may get one.
    same = old == new or (where.endswith("/mistake") and old is None)
    return [] if same else [f"{where}: {old!r} is now {new!r}"]


def _by_name(items):
    if all(isinstance(item, dict) and {"name", "student"} & item.keys() for item in items):
        return {item.get("name") or item["student"]: item for item in items}
    return dict(enumerate(items))


def _split(parameters):
    """Those that can be given by position, and the rest."""
    end = next((at for at, word in enumerate(parameters) if word[0] == "*"), len(parameters))
    return parameters[:end], parameters[end:]


def accepts_old_calls(old, new):
    """Whether each call that fitted the parameters `old` fits `new`. See `recording.Parameters`."""
    if new is None:
        return False
    was, now = ([word.rstrip("=") for word in _split(words)[0]] for words in (old, new))
    stars = {word.count("*") for word in old if word[0] == "*" and word != "*"}
    in_place = now == was if 1 in stars else now[: len(was)] == was
    return (
        in_place
        and stars <= {word.count("*") for word in new if word != "*"}
        and keeps_names(old, new)
    )


def keeps_names(old, new):
    """No name is gone, none has lost its default, and each new one has a default."""
    old, new = ({word for word in words if word[0] != "*"} for words in (old, new))
    kept = all(word in new or f"{word}=" in new for word in old)
    return kept and all(word.endswith("=") for word in new - old)
