"""The code behind the `fxx` command, which tests contest solutions. It is not a public API."""

__all__: list[str] = []
__version__ = "0.1.0"
