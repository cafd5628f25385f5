"""The `fxx` command: dispatch, exit codes, and the options that commands share."""
