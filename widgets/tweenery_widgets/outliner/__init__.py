"""The tree of a shot's nodes."""
