"""Coverage-guided fuzzing of one parser: python -m tests.fuzz TARGET [libFuzzer's flags]

The targets are the functions of tests/invariants.py. A run takes ten minutes, and a failing input
is saved as crash-*.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["shakki_grammar", "parsy"]):
    from . import invariants


def main():
    seeds = {target.__name__: (target, texts) for target, texts in invariants.seeds().items()}
    if len(sys.argv) < 2 or sys.argv[1] not in seeds:
        sys.exit(f"choose a target from: {', '.join(seeds)}")
    target, texts = seeds[sys.argv[1]]
    folder = Path(tempfile.mkdtemp(prefix="shakki-fuzz-"))
    for number, text in enumerate(texts):
        (folder / str(number)).write_bytes(text.encode())
    (folder / "utf-16").write_bytes(texts[-1].encode("utf-16"))
    flags = [
        "-max_total_time=600",
        "-max_len=2048",
        "-timeout=10",
        "-print_final_stats=1",
        *sys.argv[2:],
    ]
    atheris.Setup([sys.argv[0], str(folder), *flags], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
