"""The greatest sum of a run of odd numbers."""

input()
run = best = 0
for value in map(int, input().split()):
    run = run + value if value % 2 else 0
    best = max(best, run)
print(best)
