"""Takes one island after another off the map."""

n, m = map(int, input().split())
land = {(r, c) for r in range(n) for c, tile in enumerate(input()) if tile == "#"}
islands = 0
while land:
    islands += 1
    pending = [land.pop()]
    while pending:
        r, c = pending.pop()
        beside = {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)} & land
        land -= beside
        pending += beside
print(islands)
