"""The window of the stream player."""
