"""The command line and the editor: the main window, its actions and its controllers."""
