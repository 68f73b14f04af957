final class BlockhouseTracerFILE {
    private static final long[] times = new long[POINTS], lefts = new long[POINTS], nearest = new long[POINTS];
    private static final int[] classes = new int[POINTS];

    private static void report(Object text) {
        java.lang.System.out.print("\001" + text + "\002");
    }

    static void reach(int point) {
        if (java.lang.Long.bitCount(++times[point]) == 1) report(point);
    }

    static long side(int point, int side, long value) {
        if (side == 0) return lefts[point] = value;
        long left = side == 2 ? value : lefts[point], right = side == 2 ? 0 : value;
        long apart = java.lang.Math.abs(left - right) & java.lang.Long.MAX_VALUE;
        int kind = 1 << 2 + (left < right ? -1 : 1) * (apart < 2 ? apart : 2);
        if ((classes[point] & kind) == 0 || apart < nearest[point] / 2) {
            if (classes[point] == 0 || apart < nearest[point]) nearest[point] = apart;
            classes[point] |= kind;
            report(point + " " + left + " " + right);
        }
        return value;
    }

    static int side(int point, int side, int value) {
        return (int) side(point, side, (long) value);
    }

    static double side(int point, int side, double value) {
        side(point, side, (long) value);
        return value;
    }

    static boolean side(int point, int side, boolean value) {
        return value;
    }

    static <T> T side(int point, int side, T value) {
        if (value instanceof java.lang.Number) side(point, side, ((java.lang.Number) value).longValue());
        return value;
    }
}
