cases until "0 0":
  n m
  m lines: u v
  blank
  2 lines: one of
    "add" x
    "top"
where 1 <= n <= 9; 0 <= m <= 9; total(m) <= 3; simple connected dag (u,v) on 1..n; x in {1, 2, 4}
