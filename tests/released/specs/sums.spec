n s
a[n]
where 1 <= n <= 9; 0 <= a, s <= 99; sum(a) = s; a[i] < a[i+1]; count(a, 7) = 1; max(a) - min(a) >= n / 2
