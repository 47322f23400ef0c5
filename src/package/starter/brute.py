"""The reference: slow, and plainly right. Any language will do if the name starts with "brute"."""

n = int(input())
a = [int(word) for word in input().split()]
print(max(sum(a[start:end]) for start in range(n) for end in range(start + 1, n + 1)))
