"""Build a program from its source file, run it under limits, and measure and judge the run."""
