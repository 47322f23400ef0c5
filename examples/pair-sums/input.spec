# Print the sum of a[i] * a[j] over all pairs i < j.
n
a[n]
where 1 <= n <= 2e5; 0 <= a <= 1e4
