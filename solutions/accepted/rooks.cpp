// Place a rook on each free cell of a flat board in turn, check the whole board, and recurse.
// As published, it recurses with `position + 1` where `i + 1` would do: right, but much slower.

#include <bits/stdc++.h>
using namespace std;

const char FREE = '.', WALL = 'X', ROOK = 'R';

int n, best;
char board[16];

// Whether the rook on `cell` sees another one in the given direction.
bool attacks(int cell, int down, int right) {
    int row = cell / n + down, column = cell % n + right;
    for (; row >= 0 && row < n && column >= 0 && column < n; row += down, column += right) {
        char seen = board[row * n + column];
        if (seen != FREE) return seen == ROOK;
    }
    return false;
}

bool legal() {
    for (int i = 0; i < n * n; i++) {
        if (board[i] != ROOK) continue;
        if (attacks(i, -1, 0) || attacks(i, 1, 0) || attacks(i, 0, -1) || attacks(i, 0, 1)) return false;
    }
    return true;
}

void search(int position, int count) {
    best = max(best, count);
    for (int i = position; i < n * n; i++) {
        if (board[i] != FREE) continue;
        board[i] = ROOK;
        if (legal()) search(position + 1, count + 1);
        board[i] = FREE;
    }
}

int main() {
    while (cin >> n && n != 0) {
        for (int i = 0; i < n * n; i++) cin >> board[i];
        best = 0;
        search(0, 0);
        cout << best << '\n';
    }
}
