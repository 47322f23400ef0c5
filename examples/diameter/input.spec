# Print the number of edges on the tree's longest path.
n
n-1 lines: u v
where 1 <= n <= 1e5; tree (u,v) on 1..n
