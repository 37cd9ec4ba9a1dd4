"""Viewports, panels and fields. They show state and emit events; they never edit."""
