final class Blockhouse_ {
    static final int SITE, EDIT;
    static final boolean[] SEEN = new boolean[SITES];
    static long fuel = java.lang.Long.MAX_VALUE;

    static {
        java.lang.String choice = java.lang.System.getProperty("blockhouse", java.lang.System.getenv("BLOCKHOUSE_EDIT"));
        if (choice.indexOf(';') >= 0) {
            BlockhouseSweep_.sweep(choice.split(";"));
        }
        SITE = java.lang.Integer.parseInt(choice.split(" ")[0]);
        EDIT = java.lang.Integer.parseInt(choice.split(" ")[1]);
    }

    static boolean at(int site, int line) {
        if (--fuel < 0) {
            throw new java.lang.Error();
        }
        if (SITE == -1 && !SEEN[site]) {
            SEEN[site] = true;
            java.lang.System.out.append('\001').append(java.lang.Integer.toString(line)).append('\002').flush();
        }
        return SITE == site;
    }

    static void discard(java.lang.Object value) {}
}

/** Runs the program once for each choice, each time with its classes loaded afresh. */
final class BlockhouseSweep_ extends java.lang.ThreadGroup {
    static final long LEAST_FUEL = 2000000;
    volatile java.lang.Throwable thrown;

    BlockhouseSweep_() {
        super("edit");
    }

    @java.lang.Override
    public void uncaughtException(java.lang.Thread thread, java.lang.Throwable error) {
        thrown = error;
    }

    static void sweep(java.lang.String[] words) {
        java.io.PrintStream frames = java.lang.System.out;
        byte[] input = new byte[words[0].length() / 2];
        for (int i = 0; i < input.length; i++) {
            input[i] = (byte) java.lang.Integer.parseInt(words[0].substring(2 * i, 2 * i + 2), 16);
        }
        frames.print("\001\002");
        try {
            long fuel = 10 * LEAST_FUEL;
            for (int i = 1; i < words.length; i++) {
                java.lang.System.setProperty("blockhouse", words[i]);
                long left = new BlockhouseSweep_().once(input, fuel, frames);
                if (i == 1) {
                    fuel = LEAST_FUEL + (left < 0 ? 0 : 4 * (fuel - left));
                }
            }
        } catch (java.lang.Throwable error) {
            // The choices that have no frame are run one at a time.
        }
        java.lang.Runtime.getRuntime().halt(0);
    }

    /** Writes one frame, and gives the fuel that is left. */
    long once(byte[] input, long fuel, java.io.PrintStream frames) throws java.lang.Exception {
        java.io.ByteArrayOutputStream output = new java.io.ByteArrayOutputStream();
        java.lang.System.setIn(new java.io.ByteArrayInputStream(input));
        java.lang.System.setOut(new java.io.PrintStream(output, false, "UTF-8"));
        java.lang.System.setErr(new java.io.PrintStream(new java.io.ByteArrayOutputStream()));
        java.net.URL[] path = {BlockhouseSweep_.class.getProtectionDomain().getCodeSource().getLocation()};
        java.lang.ClassLoader loader = new java.net.URLClassLoader(path, BlockhouseSweep_.class.getClassLoader().getParent());
        java.lang.reflect.Field tank = loader.loadClass(Blockhouse_.class.getName()).getDeclaredField("fuel");
        tank.setAccessible(true);
        tank.setLong(null, fuel);
        java.lang.String entry = java.lang.System.getProperty("sun.java.command").split(" ")[0];
        java.lang.reflect.Method main = loader.loadClass(entry).getMethod("main", java.lang.String[].class);
        main.setAccessible(true);
        new java.lang.Thread(this, () -> {
            try {
                main.invoke(null, (java.lang.Object) new java.lang.String[0]);
            } catch (java.lang.Throwable error) {
                thrown = error.getCause() == null ? error : error.getCause();
            }
        }, "main", 1 << 20).start();
        java.lang.Thread[] alive = new java.lang.Thread[1];
        while (enumerate(alive) > 0) {
            alive[0].join();
        }
        long left = tank.getLong(null);
        if (left < 0 || thrown != null || output.size() > MOST_OUTPUT) {
            // The stack here is small, so overflowing it proves as little as running out of fuel.
            frames.print(left < 0 || thrown instanceof java.lang.StackOverflowError ? "slow\n" : "crashed\n");
        } else {
            frames.println(output.size());
            output.writeTo(frames);
        }
        frames.flush();
        return left;
    }
}
