"""Generate and shrink inputs with the user's `make_input(draw)`. Only `Draw` is public."""

from verify.drawing.draw import Draw

__all__ = ["Draw"]
