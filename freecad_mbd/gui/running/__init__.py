"""Running a study in the worker process, and showing what was found."""
