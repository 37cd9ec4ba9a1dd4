#!/bin/sh
# Puts Tweenery in the user's menu, and has it open .tweenery and .tween files.
#
#   install.sh [PROGRAM]    by default the bundle that this lies in, or else the tweenery on the PATH
#   install.sh --remove
set -eu

here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/tweenery.desktop
icon=$data/icons/hicolor/scalable/apps/tweenery.svg
types=$data/mime/packages/tweenery.xml

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit 2
}

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$icon" "$types"
else
    if [ -x "$here/../tweenery" ]; then usual=$here/../tweenery; else usual=tweenery; fi
    program=$(command -v -- "${1:-$usual}") && [ -f "$program" ] && [ -x "$program" ] ||
        fail "there is no program ${1:-$usual}; give the path of Tweenery's, such as ./run"
    program=$(cd "$(dirname "$program")" && pwd)/$(basename "$program")
    case $program in *[%=]*) fail "desktops cannot start a program with % or = in its path: $program" ;; esac
    # An entry's text is unescaped twice: as a string, and then as a quoted argument.
    quoted=$(printf %s "$program" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g')
    mkdir -p "$(dirname "$entry")" "$(dirname "$icon")" "$(dirname "$types")"
    { grep -v '^Exec=' "$here/tweenery.desktop" && printf 'Exec="%s" %%f\n' "$quoted"; } >"$entry"
    cat "$here/tweenery.svg" >"$icon"
    cat "$here/tweenery.xml" >"$types"
    printf 'The menu entry %s starts %s\n' "$entry" "$program"
fi

refresh() {
    if ! command -v "$1" >/dev/null; then
        printf 'install.sh: %s is missing, so the desktop may not notice the change\n' "$1" >&2
    elif [ -d "$2" ]; then
        "$1" "$2"
    fi
}

refresh update-mime-database "$data/mime"
refresh update-desktop-database "$data/applications"
