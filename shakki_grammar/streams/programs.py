"""Prepares a user's command for Windows, where a program gets its arguments as one string."""

import os
import re
import shlex
import shutil
import subprocess

_IN_DOUBLE_QUOTES = r'"(?:\\.|[^"\\])*"'
# An apostrophe inside a word, as in C:\Users\O'Hara, does not start a quotation. Between single
# quotes, `shlex.join` writes an apostrophe as '"'"'.
_WORD_IN_SINGLE_QUOTES = r"""(?<!\S)'[^']*'(?:"'"'[^']*')*(?!\S)"""
_FIRST_WORD = r'"[^"]*"|\S*'


def split_on_windows(command: str) -> tuple[str, str]:
    """Split a command into its first word and the rest. Both keep their quotes.

    A backslash is an ordinary character, not an escape.
    """
    command = command.strip()
    if os.path.isfile(command):
        # A path with nothing after it needs no quotes, even if it is in Program Files.
        return f'"{command}"', ""
    line = re.sub(f"{_IN_DOUBLE_QUOTES}|{_WORD_IN_SINGLE_QUOTES}", _convert_quotes, command)
    # The parentheses make `split` keep the word that it splits at. Nothing comes before it.
    _, program, rest = re.split(f"({_FIRST_WORD})", line, maxsplit=1)
    return program, rest


def _convert_quotes(quoted: re.Match[str]) -> str:
    if quoted[0].startswith('"'):
        return quoted[0]
    # Windows programs understand only double quotes. We accept single quotes and convert them,
    # because double quotes are hard to pass through PowerShell.
    return subprocess.list2cmdline(shlex.split(quoted[0]))


def find_on_windows(word: str) -> str | None:
    """Return the absolute path of a program. As in a shell, ``scala`` may mean ``scala.bat``."""
    program = word.strip('"')
    names = [program]
    if os.path.dirname(program):
        # Before Python 3.12, `which` tries no file extensions on a name that includes a folder.
        names = [program + ending for ending in (".com", ".exe", ".bat", ".cmd", "")]
    for name in names:
        path = shutil.which(name)
        if path:
            return os.path.abspath(path)
    return None


def build_windows_command(command: str) -> str:
    """Return the command line to run. A program that is not found stays as it was typed."""
    program, rest = split_on_windows(command)
    path = find_on_windows(program)
    return f'"{path}"{rest}' if path else program + rest
