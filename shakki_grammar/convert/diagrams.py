"""The output-only formats: an SVG image of one position, and an HTML page for printing."""

from collections.abc import Iterator
from itertools import islice

from ..boards import svg
from ..diagnostics import UnwritableError, escape
from ..game import Game
from .format import Format, OnLoss
from .position import full_names, known_names, read_state, report_losses

_START = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Chess positions</title>
<style>
body { max-width: 62rem; margin: 1.5rem auto; padding: 0 1rem; font: 1rem/1.3 sans-serif;
  color: #222; background: #fff; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); gap: 1.5rem; }
figure { margin: 0; min-width: 0; break-inside: avoid; overflow-wrap: anywhere; }
svg { display: block; width: 100%; height: auto; }
h2 { margin: 0 0 .25rem; font-size: 1rem; }
p { margin: .25rem 0 0; }
.comment { font-style: italic; }
@page { margin: 12mm; }
@media print {
  body { max-width: none; margin: 0; padding: 0; font-size: 10pt; }
  main { grid-template-columns: 1fr 1fr; gap: 4mm 10mm; }
  svg { width: 66mm; }
}
</style>
</head>
<body>
<main>"""
_END = "</main>\n</body>\n</html>"


def _write_svg(game: Game, on_loss: OnLoss) -> str:
    report_losses(game, "SVG", on_loss, holds=("names",))
    return svg.draw(game.board, game.board.size, flip=False, names=full_names(game, on_loss))


def _require_one_picture(pictures: Iterator[str]) -> Iterator[str]:
    first_two = list(islice(pictures, 2))
    if len(first_two) > 1:
        raise UnwritableError("an SVG holds one position, but the input has more")
    return iter(first_two)


def _write_html(game: Game, on_loss: OnLoss) -> str:
    """Write one diagram, from its heading's text on. `_write_page` adds the number before it."""
    report_losses(game, "HTML", on_loss, holds=("names", "comments", "the state of play"))
    turn = read_state(game, on_loss).turn
    lines = [f"{turn.value.capitalize()} to move</h2>"]
    lines += [svg.draw(game.board, game.board.size, flip=False), "<figcaption>"]
    white, black = known_names(game, on_loss)
    if white or black:
        lines.append(
            f"<p><bdi>{escape(white or '?')}</bdi> – <bdi>{escape(black or '?')}</bdi></p>"
        )
    for comment in game.comments:
        text = "<br>".join(map(escape, comment.splitlines()))
        lines.append(f'<p class="comment">{text}</p>')
    return "\n".join([*lines, "</figcaption>"])


def _write_page(diagrams: Iterator[str]) -> Iterator[str]:
    number = 0
    for number, diagram in enumerate(diagrams, 1):
        start = f"{_START}\n" if number == 1 else ""
        yield f"{start}<figure>\n<h2>{number}. {diagram}\n</figure>"
    if number:
        yield _END


SVG_FORMAT = Format(_write_svg, document=_require_one_picture)
HTML_FORMAT = Format(_write_html, document=_write_page)
