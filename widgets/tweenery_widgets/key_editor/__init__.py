"""The dope sheet and the curve editor, which share their rows, their time and their picked keys."""
