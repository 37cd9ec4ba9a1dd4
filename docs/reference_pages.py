"""The pages of the manual that are made from the program's own tables."""

import argparse
import importlib

from tweenery import examples
from tweenery_app.catalogue import ACTIONS
from tweenery_app.cli import COMMANDS
from tweenery_app.key_map import KeyMap
from tweenery_app.menus import MENUS, SUBMENUS
from tweenery_app.shortcut_page import shortcut_page

_CATALOGUE = {entry.id: entry for entry in ACTIONS}

_COMMAND_LINE = f"""# Command line

`./run ARGS` is `tweenery ARGS`. FILE is a project, a [script](script.md), a [model file](importing.md) or an
example: {", ".join(f"`{examples.PREFIX}{name}`" for name in examples.NAMES)}.
Only the editor and the player's window need a display.

Bad input ends with exit status 2 and one line on stderr that names the file, the place and the cause, and
leaves no partial output. Warnings, and what a format could not hold, go to stderr too. Ctrl+C cancels, with
status 130; [numbered pictures](video.md#numbered-pictures) that are finished stay.
"""
_COMMANDS = """# Commands

Every command of the menus. **Ctrl+K** finds one by name, and **Edit > Shortcuts** changes its key.
"""
_FURTHER = {
    "render": "See [video](video.md), [renderers](renderers.md) and [several machines](farm.md).",
    "convert": "See [exporting models](exporting.md).",
    "publish": "See [publishing a stream](streaming.md).",
    "play": "See [the player](player.md).",
}


def reference_pages():
    """Their text, by file name."""
    keys = KeyMap().keys
    return {"keys.md": shortcut_page(keys), "commands.md": _menus(keys), "command-line.md": _command_line()}


def _menus(keys):
    parts = [_COMMANDS]
    for title, layout in MENUS.items():
        if rows := list(_menu_rows(layout, keys)):
            parts.append(f"## {title.replace('&', '')}\n\n{_table(('Command', 'Key', 'Does'), rows)}")
    return "\n".join(parts)


def _menu_rows(layout, keys, above=""):
    for word in layout.replace("|", "").split():
        if word.startswith("@"):
            title, inner = SUBMENUS[word[1:]]
            entries = [_CATALOGUE.get(part) for part in inner.replace("|", "").split()]
            if entries and all(entry and not (entry.tip or keys[entry.id]) for entry in entries):
                yield above + title, "", ", ".join(entry.title for entry in entries)
            else:
                yield from _menu_rows(inner, keys, f"{above}{title} > ")
        else:
            entry = _CATALOGUE[word]
            yield above + entry.title.rstrip("…"), " or ".join(f"`{key}`" for key in keys[word]), entry.tip


def _command_line():
    parts = [_COMMAND_LINE]
    for name, purpose in COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"tweenery_app.cli.{name}").add_options(parser)
        table = _table(("Argument", "Meaning"), map(_option_row, parser._actions))
        parts.append(
            f"## tweenery {name}\n\n{_sentence(purpose)}. {_FURTHER.get(name, '')}".strip() + f"\n\n{table}"
        )
    return "\n".join(parts)


def _option_row(option):
    value = option.metavar or "|".join(option.choices or ())
    names = [f"`{f'{name} {value}'.strip()}`" for name in option.option_strings or [""]]
    default = (
        f" (default `{option.default}`)"
        if option.default
        else " (required)" * (option.required and bool(option.option_strings))
    )
    return " or ".join(names), _sentence(option.help) + default


def _sentence(text):
    """With a capital, unless it begins with a file's name or a value."""
    return text if text.startswith(("name.", "auto ", "all, ")) else text[0].upper() + text[1:]


def _table(heading, rows):
    rows = heading, ["---"] * len(heading), *rows
    cells = ([" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)
