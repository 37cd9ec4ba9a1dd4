"""The `.tween` language: from text to statements, to a stage of nodes, to tracks."""
