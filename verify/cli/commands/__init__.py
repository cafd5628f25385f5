"""Arguments in: one module per command, imported on use."""
