"""A library may take more than a learner's answer does, and so hide a mistake in its caller."""


def require(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"`{name}` should be {kind.__name__}, not {type(value).__name__}")
