"""The `fxx` command: arguments in, results out. Each subcommand has a module of its name."""

# The exit codes.
HOLDS = 0
FAULT = 1
NOT_DONE = 2
UNDECIDED = 3
# As a shell reports a death by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141
