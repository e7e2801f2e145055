"""Expands ``*`` and ``?`` in the names of files on Windows, whose shells leave that to programs."""

import argparse
import sys
from collections.abc import Sequence

SHELL_LEAVES_WILDCARDS = sys.platform == "win32"


class Files(argparse.Action):
    """Stores the files that an argument names: a list, or one name if it has no `nargs`."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[str] | None,
        option_string: str | None = None,
    ) -> None:
        """Take what was typed for the argument."""
        if isinstance(values, str):
            setattr(namespace, self.dest, self._only_match(values))
        else:
            files = [file for typed in values or [] for file in self._matches(typed)]
            setattr(namespace, self.dest, files)

    def _only_match(self, typed: str) -> str:
        files = self._matches(typed)
        if len(files) > 1:
            message = f"{typed} matches {len(files)} files, and this command takes one"
            raise argparse.ArgumentError(self, message)
        return files[0]

    def _matches(self, typed: str) -> list[str]:
        is_wild = "*" in typed or "?" in typed
        if not (is_wild and SHELL_LEAVES_WILDCARDS):
            return [typed]
        # The import is here because it is slow, and most runs do not need it.
        import glob

        # Brackets are not wild on Windows, and downloads get names such as game[1].shakki.
        pattern = typed.replace("[", "[[]")
        if pattern.endswith("*.*"):
            # On Windows, that also matches a name with no dot.
            pattern = pattern.removesuffix(".*")
        files = sorted(glob.glob(pattern, recursive=True), key=str.casefold)
        if not files:
            raise argparse.ArgumentError(self, f"no file matches {typed}")
        return files
