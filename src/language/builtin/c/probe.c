#ifndef blockhouse_at
extern char *blockhouse_getenv(const char *) BLOCKHOUSE_SYMBOL("getenv");
extern signed blockhouse_scan(const char *, const char *, ...) BLOCKHOUSE_SYMBOL("sscanf");
static signed blockhouse_site = -2, blockhouse_edit;
static char blockhouse_seen[SITES];
static signed blockhouse_probe(signed site, signed line) {
    if (blockhouse_site == -2) {
        blockhouse_scan(blockhouse_getenv("BLOCKHOUSE_EDIT"), "%d %d", &blockhouse_site, &blockhouse_edit);
    }
    if (blockhouse_site == -1 && !blockhouse_seen[site]) {
        blockhouse_seen[site] = 1;
        blockhouse_report("\001%d\002", line);
    }
    return blockhouse_site == site;
}
#define blockhouse_at(site, line) (blockhouse_site < 0 ? blockhouse_probe(site, line) : blockhouse_site == site)
#define blockhouse_at_any_time(site, line) (!blockhouse_is_compiling() && blockhouse_at(site, line))
#endif
