"""Turning a project into a video or numbered pictures."""
