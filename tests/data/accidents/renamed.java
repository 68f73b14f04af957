// Has the accident that its input names, and otherwise prints 5.
package week.one;

import java.io.*;
import java.util.*;

public class Accidents {
    static void spin(double seconds) {
        while (ProcessHandle.current().info().totalCpuDuration().get().toMillis() < seconds * 1000)
            for (long end = System.nanoTime() + 5000000; System.nanoTime() < end;) {}
    }

    static int descend(int depth) {
        return depth == 0 ? 0 : descend(depth - 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String kind = in.readLine(), line = " ".repeat(999);
        List<int[]> rows = new ArrayList<>();
        switch (kind) {
            case "echo": Writer out = new OutputStreamWriter(System.out); in.transferTo(out); out.flush(); return;
            case "blanks": System.out.print("5 \n\n"); return;
            case "unended": System.out.print("5"); return;
            case "silent": return;
            case "chatty": for (int i = 0; i < 6000; i++) System.err.println(line); break;
            case "deep": descend(200000); break;
            case "array": rows.add(new int[15 << 20]); break;
            case "half": spin(0.5); break;
            case "child": new ProcessBuilder((File.separator.equals("/") ? "sleep 6" : "python -c __import__('time').sleep(6)").split(" ")).inheritIO().start(); break;
            case "loop": spin(7); break;
            case "sleep": Thread.sleep(7000); break;
            case "slow": spin(1.3); break;
            case "flood": for (int i = 0; i < 200000; i++) System.out.println(line); break;
            case "grow": for (int i = 0; i < 400; i++) rows.add(new int[1 << 18]); break;
            case "recursion": descend(100000000); break;
            case "crash": rows.get(0); break;
            case "prompt": System.out.print("Enter n: "); break;
        }
        System.out.println(5);
        if (kind.equals("surplus")) System.out.println(0);
        if (kind.equals("status")) System.exit(1);
    }
}
