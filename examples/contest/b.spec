# Print how many days were warmer than the day before.
n
t[n]
where 1 <= n <= 100; -50 <= t <= 50
