"""Tries every pair."""

n = int(input())
a = [int(word) for word in input().split()]
print(sum(a[i] * a[j] for j in range(n) for i in range(j)))
