"""Controllers subscribe to the events of widgets and actions, and call edits."""
