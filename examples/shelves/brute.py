"""Tries every start for the last shelf."""


def main() -> None:
    count, width = map(int, input().split())
    books = list(map(int, input().split()))
    fewest = [0]
    for end in range(1, count + 1):
        starts = [start for start in range(end) if sum(books[start:end]) <= width]
        fewest.append(1 + min(fewest[start] for start in starts))
    print(fewest[count])


main()
