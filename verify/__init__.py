"""What holds `fast` against `reference`. Private: the `fxx` command is the interface."""

__all__: list[str] = []
__version__ = "0.1.0"
