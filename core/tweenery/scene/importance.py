"""An artist's say in what a stream fetches first."""

from enum import StrEnum


class Importance(StrEnum):
    ESSENTIAL = "essential"
    EXPENDABLE = "expendable"
