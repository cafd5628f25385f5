"""The argument check and the "no path" error that every solver shares."""


def require_case(x: int, k: int, t: int, max_x: int) -> None:
    if not (1 <= x <= max_x and k >= 1 and t >= 0):
        raise ValueError(f"need 1 <= X <= {max_x}, k >= 1 and t >= 0, not X k t = {x} {k} {t}")


def unsolvable(x: int, k: int) -> ValueError:
    return ValueError(f"{x} cannot reach 1: with t = 0, X must be a power of k = {k}")
