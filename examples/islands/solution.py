"""Counts runs of land, less their joins. The fault: a lake takes an island off the count."""

n, m = map(int, input().split())
above = 0
islands = 0
for _ in range(n):
    row = int(input().replace("#", "1").replace(".", "0"), 2)
    both = row & above
    islands += (row & ~(row >> 1)).bit_count() - (both & ~(both >> 1)).bit_count()
    above = row
print(islands)
