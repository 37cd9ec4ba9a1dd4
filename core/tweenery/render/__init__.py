"""From a `Frame` and a `View` to pixels."""
