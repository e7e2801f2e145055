"""Everything that the game says, in Portuguese and in English.

The Portuguese has no accents, as in the course.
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
    # The key of the reason why an answer is refused ends in "!".
    "bad answer": ("Resposta invalida.", "Invalid answer."),
    "menu!": ("Escolhe 1, 2 ou 0.", "Choose 1, 2 or 0."),
    "name!": (
        "O nome sao duas palavras, cada uma com inicial maiuscula e 3 ou mais caracteres.",
        "A name is two words, each capitalized and 3 characters or longer.",
    ),
    "legend!": ("Responde s ou n.", "Answer y or n."),
    "rows!": (
        "O numero de linhas vai de {low} a {high}.",
        "The number of rows is from {low} to {high}.",
    ),
    "columns!": (
        "O numero de colunas vai de {low} a {high}.",
        "The number of columns is from {low} to {high}.",
    ),
    "mines!": (
        "O numero de minas vai de {low} a {high}.",
        "The number of mines is from {low} to {high}.",
    ),
    "winnable mines!": (
        "Para haver caminho ate a meta, o numero de minas vai de {low} a {high}.",
        "To leave a route to the goal, the number of mines is from {low} to {high}.",
    ),
    "file!": ("Escreve o caminho de um ficheiro.", "Type the path of a file."),
    # Play.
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
    "same cell": ("Ja estas nessa celula.", "You are on that cell already."),
    "too far": (
        "Essa celula fica longe demais: um salto vai ate duas celulas.",
        "That cell is too far: a jump goes up to two cells.",
    ),
    "mine count": ("Minas neste campo: {mines}", "Mines in this field: {mines}"),
    "the mine": ("Havia uma mina em {cell}.", "There was a mine on {cell}."),
    "score": ("Saltos: {jumps}. Dicas: {hints}.", "Jumps: {jumps}. Hints: {hints}."),
    "again": ("Para repetir este campo: {command}", "To play this field again: {command}"),
    # Hints, and the reasons why a cell is safe.
    "safe": ("Dica: salta para {cell}. {why}", "Hint: jump to {cell}. {why}"),
    "on the way": ("Dai podes seguir para {cells}.", "From there you can go on to {cells}."),
    "then": (", depois ", ", then "),
    "to see more": (
        "O salto para {cell} mostra numeros novos.",
        "The jump to {cell} shows new numbers.",
    ),
    "to look again": (
        "Em {cell} nao viste nada, porque o seu numero estava a vista; "
        "desta vez o salto mostra numeros novos.",
        "On {cell} you saw nothing, since its number was showing; "
        "this time the jump shows new numbers.",
    ),
    "no hint": (
        "Dica: nao encontrei um salto seguro que te faca avancar. Vais ter de arriscar.",
        "Hint: no safe jump that gets you further was found. You will have to guess.",
    ),
    "goal": ("E a meta.", "It is the goal."),
    "visited": ("Ja la estiveste.", "You have been there."),
    "numbered": (
        "Viste la um numero, por isso nao tem mina.",
        "You saw a number there, so it is no mine.",
    ),
    "full": (
        "O {number} em {clue} ja tem todas as suas minas: {mines}.",
        "The {number} on {clue} already has all its mines: {mines}.",
    ),
    "zero": (
        "{clue} esta em branco e nao e mina, por isso nao tem minas a volta.",
        "{clue} is blank and is no mine, so it has no mines around it.",
    ),
    "what if": (
        "Se tivesse mina, o que viste em {clue} nao batia certo com o resto.",
        "If it were a mine, what you saw on {clue} would not fit the rest.",
    ),
    "every layout": (
        "Nao tem mina em nenhuma disposicao das minas que bata certo com o que viste.",
        "It is free in every layout of the mines that fits what you have seen.",
    ),
    # Fair fields.
    "fair": ("o campo e justo", "the field is fair"),
    "needs a guess": (
        "o campo nao conta como justo: nao encontrei forma de ganhar sem arriscar",
        "the field does not count as fair: no way was found to win it without a guess",
    ),
    "won by running": (
        "o campo nao e justo: ganha-se indo a direito para a meta",
        "the field is not fair: a straight run to the goal wins",
    ),
    "no fair field": (
        "Nao encontrei um campo justo assim. Tenta outro tamanho ou outro numero de minas.",
        "No fair field was found like that. Try another size, or another number of mines.",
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
        "Take J to F without stepping on a mine. Type the target's row and column, such as 2D.\n"
        "You may jump up to two cells in any direction, even over mines.\n"
        "A number counts the mines in its 8 neighbors, and you see only the numbers around you.\n"
        "If you land on a number that was showing, you see none for that turn.\n"
        "hint names a safe jump, and costs no move.\n"
        "abracadabra shows the whole field once, and quit ends the program.",
    ),
    # The errors in a file, by their codes.
    "bad file": ("Ficheiro invalido", "Invalid file"),
    "cause": (
        "linha {line}, coluna {column}: {message}",
        "line {line}, column {column}: {message}",
    ),
    "no file": ("{path}: o ficheiro nao existe", "{path}: there is no such file"),
    "no access": (
        "{path}: nao e um ficheiro que se possa ler",
        "{path}: this is not a file that can be read",
    ),
    "too-large": ("o ficheiro tem mais de 1 MB", "the file is over 1 MB"),
    "too-many-faults": (
        "o ficheiro tem mais de {high} erros, e os restantes nao sao mostrados",
        "the file has more than {high} faults, and the rest are left out",
    ),
    "bad-encoding": ("isto nao e texto em UTF-8", "this is not UTF-8 text"),
    "empty-terrain": ("o ficheiro esta vazio", "the file is empty"),
    "bad-symbol": (
        "{found} nao e J, F, * nem uma celula vazia",
        "{found} is not J, F, * or an empty cell",
    ),
    "ragged-row": (
        "esperava {wanted} celulas nesta linha, e ha {count}",
        "expected {wanted} cells in this row, not {count}",
    ),
    "too-many-rows": ("um campo tem no maximo {high} linhas", "a field has at most {high} rows"),
    "too-many-columns": (
        "um campo tem no maximo {high} colunas",
        "a field has at most {high} columns",
    ),
    "too-few-cells": ("um campo tem pelo menos {low} celulas", "a field has at least {low} cells"),
    "unexpected-size": (
        "o campo tem {found}, e pediste {wanted}",
        "the field is {found}, but you asked for {wanted}",
    ),
    "missing-marker": (
        "falta o {marker} no canto {corner}",
        "{marker} is missing from the {corner} corner",
    ),
    "misplaced-marker": (
        "o {marker} fica no canto {corner}",
        "{marker} belongs in the {corner} corner",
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
    """Return the words for `key`, with `values` filled in."""
    template = TEXTS[key][LANGUAGES.index(language)]
    return template.format(**values)


def is_word(answer: str, key: str, language: Language) -> bool:
    """Tell whether the player typed the word for `key`, in Portuguese or in the game's language."""
    return answer.lower() in (text("pt", key), text(language, key))


def is_command(answer: str, key: str) -> bool:
    """Return whether the player typed the command for `key`, in either language."""
    return answer.lower() in TEXTS[key]


def menu(language: Language = "pt") -> str:
    """Return the menu, with its blank line before and after."""
    return text(language, "menu") + "\n"
