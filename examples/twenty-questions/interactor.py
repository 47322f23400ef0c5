"""Hides a number from 1 to n. Up to 20 times, "? x" asks if it is at most x. "! x" names it."""

import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(21):
    try:
        kind, word = input().split()
        number = int(word)
    except (EOFError, ValueError):
        sys.exit("a question or an answer was expected")
    if kind == "!":
        sys.exit(0 if number == secret else f"the number is {secret}, not {number}")
    print("yes" if secret <= number else "no", flush=True)
sys.exit("there were more than 20 questions")
