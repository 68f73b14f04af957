#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

const int dx[] = {1, -1, 0, 0};
const int dy[] = {0, 0, 1, -1};

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> grid(n);
    vector<vector<int>> dist(n, vector<int>(m, -1));
    queue<pair<int, int>> todo;
    for (int i = 0; i < n; i++) {
        cin >> grid[i];
        for (int j = 0; j < m; j++) {
            if (grid[i][j] == 'S') {
                dist[i][j] = 0;
                todo.push({i, j});
            }
        }
    }
    while (!todo.empty()) {
        int x = todo.front().first, y = todo.front().second;
        todo.pop();
        if (grid[x][y] == 'E') {
            cout << dist[x][y] << endl;
            return 0;
        }
        for (int k = 0; k < 4; k++) {
            int nx = x + dx[k], ny = y + dy[k];
            if (nx < 0 || ny < 0 || nx >= n || ny >= m) continue;
            if (grid[nx][ny] == '#' || dist[nx][ny] != -1) continue;
            dist[nx][ny] = dist[x][y] + 1;
            todo.push({nx, ny});
        }
    }
    cout << "NO" << endl;
}
