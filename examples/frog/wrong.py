"""Frog, with a fault: a normal jump never lands in the first column."""

import sys


def fewest_jumps(numbers: list[int]) -> int:
    rows, columns, frog_row, frog_column, home_row, home_column = numbers[:6]
    lengths = numbers[6:]
    home = (home_row - 1) * columns + home_column - 1
    frog = (frog_row - 1) * columns + frog_column - 1
    seen = [bytearray(len(lengths)), bytearray(len(lengths))]
    opened_rows: set[int] = set()
    opened_columns: set[int] = set()
    layers: list[list[int]] = [[frog], []]
    jumps = 0
    while layers[0] or layers[1]:
        later: list[list[int]] = [[], []]
        for spent in (0, 1):
            for cell in layers[spent]:
                if cell == home:
                    return jumps
                if seen[spent][cell]:
                    continue
                seen[spent][cell] = 1
                row, column = divmod(cell, columns)
                length = lengths[cell]
                for step in (-length, length):
                    if 0 <= row + step < rows:
                        later[spent].append(cell + step * columns)
                    if 0 < column + step < columns:
                        later[spent].append(cell + step)
                if not spent and row not in opened_rows:
                    opened_rows.add(row)
                    later[1] += range(row * columns, (row + 1) * columns)
                if not spent and column not in opened_columns:
                    opened_columns.add(column)
                    later[1] += range(column, len(lengths), columns)
        layers = later
        jumps += 1
    return -1


print(fewest_jumps(list(map(int, sys.stdin.buffer.read().split()))))
