import sys


def main():
    read = sys.stdin.readline
    n, capacity = map(int, read().split())
    dp = [0] * (capacity + 1)
    for _ in range(n):
        weight, value = map(int, read().split())
        for j in range(capacity, weight - 1, -1):
            if dp[j - weight] + value > dp[j]:
                dp[j] = dp[j - weight] + value
    print(dp[capacity])


if __name__ == "__main__":
    main()
