"""Prepares a command that a user has typed for Windows, where a program gets one line of text."""

import os
import re
import shlex
import shutil
import subprocess

_IN_DOUBLE_QUOTES = r'"(?:\\.|[^"\\])*"'
# An apostrophe inside a word, as in C:\Users\O'Hara, is no quote.
# Between single quotes, `shlex.join` writes an apostrophe as '"'"'.
_WORD_IN_SINGLE_QUOTES = r"""(?<!\S)'[^']*'(?:"'"'[^']*')*(?!\S)"""
_FIRST_WORD = r'"[^"]*"|\S*'


def split_on_windows(command: str) -> tuple[str, str]:
    """Return a command's first word and the rest, with their quotes. A backslash is no escape."""
    command = command.strip()
    if os.path.isfile(command):
        # A path with nothing after it needs no quotes, even if it is in Program Files.
        return f'"{command}"', ""
    line = re.sub(f"{_IN_DOUBLE_QUOTES}|{_WORD_IN_SINGLE_QUOTES}", _in_windows_quotes, command)
    # The parentheses make `split` keep the word that it splits at. Nothing comes before it.
    _, program, rest = re.split(f"({_FIRST_WORD})", line, maxsplit=1)
    return program, rest


def _in_windows_quotes(quoted: re.Match[str]) -> str:
    if quoted[0].startswith('"'):
        return quoted[0]
    # Windows's programs know only double quotes, which PowerShell makes hard to pass on.
    return subprocess.list2cmdline(shlex.split(quoted[0]))


def find_on_windows(word: str) -> str | None:
    """Return the whole path of a program. As in a shell, ``scala`` may mean ``scala.bat``."""
    program = word.strip('"')
    names = [program]
    if os.path.dirname(program):
        # Before Python 3.12, `which` tries no endings on a name that has a folder.
        names = [program + ending for ending in (".com", ".exe", ".bat", ".cmd", "")]
    for name in names:
        path = shutil.which(name)
        if path:
            return os.path.abspath(path)
    return None


def line_for_windows(command: str) -> str:
    """Return the line that starts a command. A program that is not found stays as it was typed."""
    program, rest = split_on_windows(command)
    path = find_on_windows(program)
    return f'"{path}"{rest}' if path else program + rest
