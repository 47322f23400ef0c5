h w
h lines: g[w]
where 3 <= h, w <= 9; g in [.#] once [SE] border [#]; path g from 'S' to 'E' avoiding [#]
