"""Hides a number from 1 to n, to be found in 10 guesses. Exit 0 accepts, and exit 1 rejects."""

import sys
from pathlib import Path

n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(10):
    try:
        guess = int(input())
    except (EOFError, ValueError):
        sys.exit("a guess was expected")
    print("higher" if secret > guess else "lower" if secret < guess else "correct", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit(f"10 guesses did not find {secret}")
