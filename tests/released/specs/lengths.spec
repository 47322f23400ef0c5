n
a[1..n]
n lines: p[2]
where 1 <= n <= 100.000; 1 <= a <= 9; permutation p
