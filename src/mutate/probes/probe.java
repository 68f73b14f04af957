final class Blockhouse_ {
    static final java.lang.String[] CHOICE = java.lang.System.getenv("BLOCKHOUSE_EDIT").split(" ");
    static final int SITE = java.lang.Integer.parseInt(CHOICE[0]);
    static final int EDIT = java.lang.Integer.parseInt(CHOICE[1]);
    static final boolean[] SEEN = new boolean[SITES];

    static boolean at(int site, int line) {
        if (SITE == -1 && !SEEN[site]) {
            SEEN[site] = true;
            java.lang.System.out.append('\001').append(java.lang.Integer.toString(line)).append('\002').flush();
        }
        return SITE == site;
    }

    static void discard(java.lang.Object value) {}
}
