"""Launching the course, and checking its exercises."""

WORKING_FOLDER = "pendulum-course"  # binder/postBuild fills the same one
