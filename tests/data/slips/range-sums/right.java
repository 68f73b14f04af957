import java.io.*;

public class Main {
    static long[] tree;
    static StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static void set(int node, int low, int high, int at, int value) {
        if (low == high) {
            tree[node] = value;
            return;
        }
        int middle = (low + high) / 2;
        if (at <= middle) set(2 * node, low, middle, at, value);
        else set(2 * node + 1, middle + 1, high, at, value);
        tree[node] = tree[2 * node] + tree[2 * node + 1];
    }

    static long sum(int node, int low, int high, int from, int to) {
        if (to < low || high < from) return 0;
        if (from <= low && high <= to) return tree[node];
        int middle = (low + high) / 2;
        return sum(2 * node, low, middle, from, to) + sum(2 * node + 1, middle + 1, high, from, to);
    }

    public static void main(String[] args) throws IOException {
        int n = next(), q = next();
        tree = new long[4 * n];
        for (int i = 1; i <= n; i++) set(1, 1, n, i, next());
        StringBuilder out = new StringBuilder();
        while (q-- > 0) {
            int kind = next(), x = next(), y = next();
            if (kind == 1) set(1, 1, n, x, y);
            else out.append(sum(1, 1, n, x, y)).append("\n");
        }
        System.out.print(out);
    }
}
