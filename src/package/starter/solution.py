"""Tested when no program is named. Start best at 0 to see a counterexample."""

input()
a = [int(word) for word in input().split()]
best = a[0]
ending_here = 0
for value in a:
    ending_here = max(ending_here, 0) + value
    best = max(best, ending_here)
print(best)
