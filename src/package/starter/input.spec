# The input's lines, then its rules. Use the statement's real limits.
# This problem: print the largest sum of a non-empty run of a.
n
a[n]
where 1 <= n <= 100; -1e9 <= a <= 1e9
