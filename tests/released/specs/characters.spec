n s[1..3] w
where n in [1-100]; s in [a-c, A-C]; distinct s; w in {"up", "down"}
