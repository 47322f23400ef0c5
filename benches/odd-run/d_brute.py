"""Tries every run."""

n = int(input())
a = list(map(int, input().split()))
runs = (a[start:end] for start in range(n) for end in range(start, n + 1))
print(max(sum(run) for run in runs if all(value % 2 for value in run)))
