"""The program that runs ufbx, which can crash the process that it is in.

It imports only ufbx and the standard library, and so starts in a small share of the time that Tweenery takes.
"""
