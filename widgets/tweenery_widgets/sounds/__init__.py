"""Waveforms, and the Sounds page."""
