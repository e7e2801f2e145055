"""The game's prompts and messages, in Portuguese and in English.

The Portuguese texts have no accents, because the course's texts have none.
"""

from typing import Literal, TypeAlias

Language: TypeAlias = Literal["pt", "en"]
LANGUAGES: tuple[Language, ...] = ("pt", "en")

TEXTS = {
    "menu": (
        "\nBem vindo ao Campo DEISIado\n\n1 - Novo Jogo\n2 - Ler Jogo\n0 - Sair\n",
        "\nWelcome to Campo DEISIado\n\n1 - New Game\n2 - Load Game\n0 - Quit\n",
    ),
    # The key of a question ends in "?".
    "name?": ("Introduz o nome do jogador", "Enter the player's name"),
    "legend?": ("Mostrar legenda (s/n)?", "Show the legend (y/n)?"),
    "rows?": ("Quantas linhas?", "How many rows?"),
    "columns?": ("Quantas colunas?", "How many columns?"),
    "mines?": (
        "Quantas minas (ou enter para o valor por omissao)?",
        "How many mines (or enter for the default)?",
    ),
    "file?": ("Qual o ficheiro de jogo a carregar?", "Which game file should be loaded?"),
    "move?": ("Introduz a celula destino (ex: 2D)", "Enter the target cell (e.g. 2D)"),
    # The answers to a yes-or-no question. The Portuguese ones also work in English.
    "yes": ("s", "y"),
    "no": ("n", "n"),
    # The commands. Both words work in both languages.
    "quit": ("sair", "quit"),
    "help": ("ajuda", "help"),
    "hint": ("dica", "hint"),
    "cheat": ("abracadabra", "abracadabra"),
    # Each reminder lists only commands that work at its prompt. A hint needs a game in progress.
    "question reminder": (
        'Escreve "ajuda" para ver as regras ou "sair" para terminar.',
        'Type "help" to see the rules or "quit" to exit.',
    ),
    "move reminder": (
        'Escreve "dica" para ver um salto seguro, "ajuda" para ver as regras '
        'ou "sair" para terminar.',
        'Type "hint" to see a safe jump, "help" to see the rules or "quit" to exit.',
    ),
    # A key that ends in "!" explains why an answer to that question was rejected.
    "bad answer": ("Resposta invalida.", "Invalid answer."),
    "menu!": ("Escolhe 1, 2 ou 0.", "Choose 1, 2 or 0."),
    "name!": (
        "Escreve duas palavras, cada uma com inicial maiuscula e 3 ou mais caracteres.",
        "Type two words. Each must start with a capital and have at least 3 characters.",
    ),
    "legend!": ("Responde s ou n.", "Answer y or n."),
    "rows!": (
        "O numero de linhas tem de estar entre {low} e {high}.",
        "The number of rows must be from {low} to {high}.",
    ),
    "columns!": (
        "O numero de colunas tem de estar entre {low} e {high}.",
        "The number of columns must be from {low} to {high}.",
    ),
    "mines!": (
        "O numero de minas tem de estar entre {low} e {high}.",
        "The number of mines must be from {low} to {high}.",
    ),
    "winnable mines!": (
        "Para haver caminho ate a meta, o numero de minas tem de estar entre {low} e {high}.",
        "To leave a route to the goal, the number of mines must be from {low} to {high}.",
    ),
    "file!": ("Escreve o caminho de um ficheiro.", "Type the path of a file."),
    # Messages during and after a game.
    "bad move": ("Movimento invalido.", "Invalid move."),
    "no route": (
        "Aviso: este campo nao tem caminho ate a meta.",
        "Warning: this field has no route to the goal.",
    ),
    "not a cell": (
        "Isso nao e uma celula: escreve a linha e depois a coluna.",
        "That is not a cell: type the row and then the column.",
    ),
    "off the board": ("Essa celula fica fora do campo.", "That cell is off the board."),
    "same cell": ("Ja estas nessa celula.", "You are already on that cell."),
    "too far": (
        "Essa celula fica longe demais: podes saltar no maximo duas celulas.",
        "That cell is too far: you can jump at most two cells.",
    ),
    "mine count": ("Minas neste campo: {mines}", "Mines in this field: {mines}"),
    "the mine": ("Havia uma mina em {cell}.", "There was a mine on {cell}."),
    "score": ("Saltos: {jumps}. Dicas: {hints}.", "Jumps: {jumps}. Hints: {hints}."),
    "again": ("Para repetir este campo: {command}", "To play this field again: {command}"),
    # Hints, and the reasons why a cell is safe.
    "safe": ("Dica: salta para {cell}. {why}", "Hint: jump to {cell}. {why}"),
    "on the way": ("Dai podes seguir para {cells}.", "From there you can continue to {cells}."),
    "then": (", depois ", ", then "),
    "to see more": (
        "O salto para {cell} mostra numeros novos.",
        "The jump to {cell} shows new numbers.",
    ),
    "to look again": (
        "Em {cell} nao viste nada, porque o seu numero estava a vista; "
        "desta vez o salto mostra numeros novos.",
        "You saw no numbers from {cell}, because its number was showing when you landed on it. "
        "This time the jump shows new numbers.",
    ),
    "no hint": (
        "Dica: nao encontrei um salto seguro que te faca avancar. Vais ter de arriscar.",
        "Hint: no safe jump was found that makes progress. You will have to guess.",
    ),
    "goal": ("E a meta.", "It is the goal."),
    "visited": ("Ja la estiveste.", "You have been there."),
    "numbered": (
        "Viste la um numero, por isso nao tem mina.",
        "You saw a number there, so it is not a mine.",
    ),
    "full": (
        "O {number} em {clue} ja tem todas as suas minas: {mines}.",
        "All the mines around the {number} on {clue} are already known: {mines}.",
    ),
    "zero": (
        "{clue} esta em branco e nao e mina, por isso nao tem minas a volta.",
        "{clue} is blank and is not a mine, so there are no mines around it.",
    ),
    "what if": (
        "Se tivesse mina, o que viste em {clue} nao batia certo com o resto.",
        "If it were a mine, what you saw on {clue} would contradict the other clues.",
    ),
    "every layout": (
        "Nao tem mina em nenhuma disposicao das minas que bata certo com o que viste.",
        "It is safe in every layout of the mines that matches what you have seen.",
    ),
    # Fair fields.
    "fair": ("o campo e justo", "the field is fair"),
    "needs a guess": (
        "o campo nao e considerado justo: nao foi encontrada forma de ganhar sem arriscar",
        "the field is not considered fair: the solver could not win it without a guess",
    ),
    "won by running": (
        "o campo nao e justo: para ganhar, basta saltar sempre em direcao a meta",
        "the field is not fair: you can win by jumping straight towards the goal",
    ),
    "no fair field": (
        "Nao encontrei um campo justo assim. Tenta outro tamanho ou outro numero de minas.",
        "No fair field was found. Try another size or another number of mines.",
    ),
    "lost": ("Perdeste o jogo!", "You lost the game!"),
    "won": ("Ganhaste o jogo!", "You won the game!"),
    "rules": (
        "Leva o J ate ao F sem pisar uma mina. Escreve a linha e a coluna do destino, como 2D.\n"
        "Podes saltar ate duas celulas em qualquer direcao, mesmo por cima de minas.\n"
        "Um numero conta as minas nas 8 celulas vizinhas, e so ves os numeros a tua volta.\n"
        "Se parares num numero que estava a vista, nao ves nenhum nessa jogada.\n"
        "dica indica um salto seguro, sem gastar a jogada.\n"
        "abracadabra mostra o campo todo uma vez, e sair termina o programa.",
        "Move J to F without landing on a mine. Type a row and a column, such as 2D.\n"
        "You can jump up to two cells in any direction, even over mines.\n"
        "A number counts the mines in the 8 cells around it.\n"
        "You see only the numbers next to you.\n"
        "If you land on a number that was showing, you see no numbers for that turn.\n"
        'During a game, "hint" suggests a safe jump. It does not count as a move.\n'
        '"abracadabra" shows the whole field once, and "quit" ends the program.',
    ),
    # Errors in terrain files. A key with a hyphen is a diagnostic code.
    "bad file": ("Ficheiro invalido", "Invalid file"),
    "cause": (
        "linha {line}, coluna {column}: {message}",
        "line {line}, column {column}: {message}",
    ),
    "no file": ("{path}: o ficheiro nao existe", "{path}: the file does not exist"),
    "no access": (
        "{path}: nao foi possivel ler o ficheiro",
        "{path}: the file cannot be read",
    ),
    "too-large": ("o ficheiro tem mais de 1 MB", "the file is larger than 1 MB"),
    "too-many-faults": (
        "o ficheiro tem mais de {high} erros, e os restantes nao sao mostrados",
        "the file has more than {high} errors, and the rest are not shown",
    ),
    "bad-encoding": (
        "isto nao e texto em UTF-8; guarda o ficheiro como texto em UTF-8",
        "this is not UTF-8 text; save the file as UTF-8 text",
    ),
    "empty-terrain": ("o ficheiro esta vazio", "the file is empty"),
    "bad-symbol": (
        "{found} nao e J, F, * nem uma celula vazia",
        "{found} is not J, F, * or an empty cell",
    ),
    "ragged-row": (
        "esta linha devia ter {wanted} celulas, mas tem {count}",
        "this row should have {wanted} cells, but it has {count}",
    ),
    "too-many-rows": ("um campo tem no maximo {high} linhas", "a field has at most {high} rows"),
    "too-many-columns": (
        "um campo tem no maximo {high} colunas",
        "a field has at most {high} columns",
    ),
    "too-few-cells": ("um campo tem pelo menos {low} celulas", "a field has at least {low} cells"),
    "unexpected-size": (
        "o campo tem {found}, mas pediste {wanted}",
        "the field is {found}, but you asked for {wanted}",
    ),
    "missing-marker": (
        "falta o {marker} no canto {corner}",
        "{marker} is missing from the {corner} corner",
    ),
    "misplaced-marker": (
        "o {marker} tem de estar no canto {corner}",
        "{marker} must be in the {corner} corner",
    ),
    "repeated-marker": ("so pode haver um {marker}", "there can be only one {marker}"),
    "last comma": (
        "uma virgula no fim da linha acrescenta uma celula vazia",
        "a comma at the end of the line adds an empty cell",
    ),
    "corner of J": ("superior esquerdo", "top left"),
    "corner of F": ("inferior direito", "bottom right"),
}


def text(language: Language, key: str, **values: object) -> str:
    """Return the text for `key` in this language, with `values` filled in."""
    template = TEXTS[key][LANGUAGES.index(language)]
    return template.format(**values)


def is_word(answer: str, key: str, language: Language) -> bool:
    """Return whether the player typed the word for `key`, in Portuguese or in `language`."""
    return answer.lower() in (text("pt", key), text(language, key))


def is_command(answer: str, key: str) -> bool:
    """Return whether the player typed the command for `key`, in either language."""
    return answer.lower() in TEXTS[key]


def menu(language: Language = "pt") -> str:
    """Return the menu, with its blank line before and after."""
    return text(language, "menu") + "\n"
