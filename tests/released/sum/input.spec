n
a[n]
where 1 <= n <= 100; 1 <= a <= 1000
