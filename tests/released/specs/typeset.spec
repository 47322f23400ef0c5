# As pasted from a statement.
N K
a[N]
where (1 ≤ K ≤ N ≤ 2×10⁵), -1,000 ≤ a ≤ 1 000, a ≠ 0; K <= 2N
