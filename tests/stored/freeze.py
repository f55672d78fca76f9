"""Store what the makers make: ``python -m tests.stored.freeze``.

A file that has been released is never written again, since every later release must open it.
"""

import importlib
import json
from pathlib import Path

FOLDER = Path(__file__).parent / "v1"
INDEX = FOLDER / "verdicts.txt"


def stored():
    """The name, verdict and scope of each stored certificate."""
    return [line.split() for line in INDEX.read_text().splitlines()]


def rules_used():
    documents = (json.loads((FOLDER / name).read_text()) for name, _, _ in stored())
    return {step["rule"] for document in documents for step in document["steps"]}


def main():
    FOLDER.mkdir(exist_ok=True)
    for maker in sorted((FOLDER.parent / "makers").glob("*.py")):
        for name, result in importlib.import_module(
            f"tests.stored.makers.{maker.stem}"
        ).certificates():
            path = FOLDER / f"{maker.stem}-{'-'.join(name.split())}.json"
            if not path.exists():
                (certificate := result.certificate).save(path)
                with INDEX.open("a") as index:
                    print(path.name, certificate.verdict, certificate.scope, file=index)


if __name__ == "__main__":
    main()
