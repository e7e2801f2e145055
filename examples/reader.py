"""A small reader for `shakki conform --command`. It does not use this library.

It passes every case at ``--level full``.
"""

import json
import re
import sys

DATE = "(0[1-9]|[12][0-9]|3[01])(0[1-9]|1[0-2])[0-9]{4}"
LETTERS = {"K": "k", "D": "q", "T": "r", "L": "b", "R": "n", "": "p"}


def need(pattern: str, text: str) -> re.Match[str]:
    return re.match(pattern, text, re.DOTALL) or sys.exit(1)


text = sys.stdin.buffer.read().decode().lstrip("\ufeff \t\r\n")
text = text[need(f"SHAKKI[0-9]{{2}}{DATE}", text).end() :]
names: dict[str, str] = {}
board: dict[str, str] = {}
while not text.startswith("END00"):
    tag, size = need(r"(?!END)([^\r\n]{3})([0-9]{2})", text).groups()
    data, text = need(f".{{5}}(.{{{int(size)}}})(.*)", text).groups()
    if tag == "PLR":
        color, length = need("([MV])([1-9])", data).groups()
        name, pieces = need(rf"..(.{{{length}}})((?:[KDTLR]?[a-h][1-8])*)\Z", data).groups()
        if color in names:
            sys.exit(1)
        names[color] = name
        for letter, square in re.findall("([A-Z]?)(..)", pieces):
            if square in board:
                sys.exit(1)
            board[square] = LETTERS[letter].upper() if color == "V" else LETTERS[letter]
if len(names) != 2:
    sys.exit(1)

ranks = ["".join(board.get(file + rank, ".") for file in "abcdefgh") for rank in "87654321"]
placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(ranks))
print(json.dumps({"white": names["V"], "black": names["M"], "placement": placement}))
