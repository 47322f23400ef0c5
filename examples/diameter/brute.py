"""Finds the distance between every two vertices."""

n = int(input())
distance = [[0 if u == v else n for v in range(n)] for u in range(n)]
for _ in range(n - 1):
    u, v = (int(word) - 1 for word in input().split())
    distance[u][v] = distance[v][u] = 1
for via in range(n):
    for u in range(n):
        for v in range(n):
            distance[u][v] = min(distance[u][v], distance[u][via] + distance[via][v])
print(max(map(max, distance)))
