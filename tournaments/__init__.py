"""Tournament files, schedules, the referee, the runtimes and the run store."""
