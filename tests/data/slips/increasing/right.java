import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int tests = in.nextInt();
        for (int test = 0; test < tests; test++) {
            int n = in.nextInt();
            int[] tails = new int[n];
            int length = 0;
            for (int i = 0; i < n; i++) {
                int x = in.nextInt();
                int low = 0, high = length;
                while (low < high) {
                    int middle = (low + high) / 2;
                    if (tails[middle] < x) low = middle + 1;
                    else high = middle;
                }
                tails[low] = x;
                if (low == length) length++;
            }
            System.out.println(length);
        }
    }
}
