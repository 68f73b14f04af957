#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<int> a(n);
    for (auto &x : a) cin >> x;
    long long best = LLONG_MIN;
    long long current = 0;
    for (int i = 0; i < n; i++) {
        current = max(current, 0LL) + a[i];
        best = max(best, current);
    }
    cout << best << endl;
}
