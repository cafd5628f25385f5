"""Compare outputs token by token, as most judges do."""


def first_difference(expected: bytes, actual: bytes) -> tuple[int, bytes, bytes] | None:
    """The index and the two tokens where the outputs part. A missing token is empty.

    >>> first_difference(b"4 3", b"4\\r\\n3 0")
    (2, b'', b'0')
    """
    wanted, got = expected.split(), actual.split()
    pairs = enumerate(zip([*wanted, b""], [*got, b""], strict=False))
    return None if wanted == got else next((i, a, b) for i, (a, b) in pairs if a != b)


def miscount(expected: bytes, actual: bytes) -> list[str]:
    wanted, got = len(expected.split()), len(actual.split())
    if not got:
        return ["It printed no output."]
    count = f"{got} tokens where {wanted} should be"
    if got > wanted:
        return [f"It printed {count}: debug text on stdout?"]
    return [f"It printed only {count}."] if got < wanted else []
