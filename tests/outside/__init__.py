"""Checks by outside tools that users need not have. `.ci/run` installs them and runs these."""
