"""Running a program on a terminal: the driver, listening, timing, processes and safe text."""
