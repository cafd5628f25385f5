"""The rules, file format and reference solvers of HDU 5945. These modules are not public API."""

__all__: list[str] = []
