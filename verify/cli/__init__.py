"""The `fxx` command line and its exit codes. Each subcommand is the module of the same name."""

NO_FAULT = 0
FAULT = 1
NOT_DONE = 2  # The job could not be done, for example because of bad input.
UNDECIDED = 3
# These are the codes that a shell reports for a process killed by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141
