"""Judge data: select it, write it, read it and grade it."""
