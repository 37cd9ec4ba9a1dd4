"""The manual's window, which shows README.md and docs/ as they are."""
