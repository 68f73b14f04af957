final class Blockhouse_ {
    static final int SITE, EDIT;
    static final boolean[] SEEN = new boolean[SITES];
    static java.io.BufferedReader lines;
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

    /** Stands in for `IO.readln`, which would go on reading the first run's input. */
    static java.lang.String readln(java.lang.String... prompt) {
        for (java.lang.String text : prompt) {
            java.lang.System.out.append(text).flush();
        }
        try {
            lines = lines != null ? lines : new java.io.BufferedReader(new java.io.InputStreamReader(java.lang.System.in));
            return lines.readLine();
        } catch (java.io.IOException error) {
            throw new java.io.IOError(error);
        }
    }

    static void exit(int status) {
        if (java.lang.System.getProperty("blockhouse") == null) {
            java.lang.Runtime.getRuntime().exit(status);
        }
        throw new java.lang.Error("exit " + status);
    }
}

/** Runs the program once for each run of a sweep, each time with its classes loaded afresh. */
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
        java.lang.String[] inputs = words[1].split(",", -1);
        frames.print("\001\002");
        try {
            long fuel = 100 * LEAST_FUEL, patience = 3000;
            for (int i = 2; i < words.length; i++) {
                java.lang.String[] run = words[i].split(":");
                java.lang.String digits = inputs[java.lang.Integer.parseInt(run[0])];
                byte[] input = new byte[digits.length() / 2];
                for (int at = 0; at < input.length; at++) {
                    input[at] = (byte) java.lang.Integer.parseInt(digits.substring(2 * at, 2 * at + 2), 16);
                }
                java.lang.System.setProperty("blockhouse", run[1]);
                long start = java.lang.System.nanoTime();
                long left = new BlockhouseSweep_().once(input, fuel, patience, frames);
                if (i == 2) {
                    fuel = LEAST_FUEL + (left < 0 ? 0 : 4 * (fuel - left));
                    patience = 300 + java.lang.Long.parseLong(words[0]) + (java.lang.System.nanoTime() - start) / 500000;
                }
            }
        } catch (java.lang.Throwable error) {
            // The runs that have no frame go to another sweep.
        }
        java.lang.Runtime.getRuntime().halt(0);
    }

    /** From Java 25, `main` need not be public or static, and need take no arguments. */
    static java.lang.reflect.Method mainOf(java.lang.Class<?> type) throws java.lang.Exception {
        try {
            return type.getDeclaredMethod("main", java.lang.String[].class);
        } catch (java.lang.NoSuchMethodException none) {
            return type.getDeclaredMethod("main");
        }
    }

    /** Writes one frame, and gives the fuel that is left. */
    long once(byte[] input, long fuel, long patience, java.io.PrintStream frames) throws java.lang.Exception {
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
        java.lang.Class<?> type = loader.loadClass(entry);
        java.lang.reflect.Method main = mainOf(type);
        main.setAccessible(true);
        new java.lang.Thread(this, () -> {
            try {
                java.lang.Object instance = null;
                if (!java.lang.reflect.Modifier.isStatic(main.getModifiers())) {
                    java.lang.reflect.Constructor<?> constructor = type.getDeclaredConstructor();
                    constructor.setAccessible(true);
                    instance = constructor.newInstance();
                }
                java.lang.Object[] arguments = {new java.lang.String[0]};
                main.invoke(instance, java.util.Arrays.copyOf(arguments, main.getParameterCount()));
            } catch (java.lang.Throwable error) {
                thrown = error.getCause() == null ? error : error.getCause();
            }
        }, "main", 1 << 20).start();
        java.lang.Thread[] alive = new java.lang.Thread[1];
        while (enumerate(alive) > 0) {
            alive[0].join(patience);
            if (alive[0].isAlive()) {
                // It loops where no fuel is burnt, and a thread cannot be stopped.
                throw new java.lang.InterruptedException();
            }
        }
        long left = tank.getLong(null);
        boolean failed = thrown != null && !"exit 0".equals(thrown.getMessage()) || output.size() > MOST_OUTPUT;
        // The stack here is small, so overflowing it proves as little as running out of fuel.
        boolean slow = left < 0 || thrown instanceof java.lang.StackOverflowError;
        // A line that ended in CRLF would be shorter when it was read.
        byte[] bytes = output.toString("ISO-8859-1").replace(java.lang.System.lineSeparator(), "\n").getBytes("ISO-8859-1");
        int length = java.lang.Math.min(bytes.length, MOST_OUTPUT);
        frames.append(slow ? "slow " : failed ? "crashed " : "finished ").println(length);
        frames.write(bytes, 0, length);
        frames.flush();
        return left;
    }
}
