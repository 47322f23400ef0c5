# Print the number of islands: groups of # that are joined by sides.
n m
n lines: g[m]
where 1 <= n, m <= 500; g in [.#]
