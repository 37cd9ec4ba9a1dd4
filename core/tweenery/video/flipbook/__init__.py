"""A view's frames, drawn ahead in a child process and kept for playback at the full rate."""
