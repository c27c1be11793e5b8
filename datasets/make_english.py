"""Remake the built-in list from Debian's wamerican package, which must be installed.

python datasets/make_english.py
"""

import re
import sys
from pathlib import Path

WORDS = Path("/usr/share/dict/american-english")
NOTICE = Path("/usr/share/doc/wamerican/copyright")
HERE = Path(__file__).resolve().parent
DATA = HERE.parent / "fastsearch" / "data"


def main() -> None:
    if not (WORDS.exists() and NOTICE.exists()):
        sys.exit(f"{WORDS} or {NOTICE} is missing; run: apt-get install wamerican")
    excluded = set(re.sub("#.*", "", (DATA / "rude.txt").read_text()).split())
    plain = set(re.findall("(?m)^[a-z]+$", WORDS.read_text("utf-8")))
    words = sorted(plain - excluded)
    (DATA / "english.txt").write_bytes("".join(f"{word}\n" for word in words).encode())
    (DATA / "english.LICENSE").write_bytes(NOTICE.read_bytes())
    print(f"{len(words):,} words; {len(plain & excluded)} left out")


if __name__ == "__main__":
    main()
