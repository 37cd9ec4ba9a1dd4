"""Biovision motion capture files."""
