"""The Shots page: the film from end to end."""
