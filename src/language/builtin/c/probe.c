#ifndef blockhouse_at
/* Declared by their symbols, since a header could clash with the program's own names. */
extern char *blockhouse_getenv(const char *) __asm__("getenv");
extern signed blockhouse_scan(const char *, const char *, ...) __asm__("sscanf");
extern signed blockhouse_print(signed, const char *, ...) __asm__("dprintf");
static signed blockhouse_site = -2, blockhouse_edit;
static char blockhouse_seen[SITES];
static signed blockhouse_probe(signed site, signed line) {
    if (blockhouse_site == -2) {
        blockhouse_scan(blockhouse_getenv("BLOCKHOUSE_EDIT"), "%d %d", &blockhouse_site, &blockhouse_edit);
    }
    if (blockhouse_site == -1 && !blockhouse_seen[site]) {
        blockhouse_seen[site] = 1;
        blockhouse_print(1, "\001%d\002", line);
    }
    return blockhouse_site == site;
}
#define blockhouse_at(site, line) (blockhouse_site < 0 ? blockhouse_probe(site, line) : blockhouse_site == site)
#if defined __cplusplus && (__GNUC__ >= 9 || __clang_major__ >= 9)
#define blockhouse_at_any_time(site, line) (!__builtin_is_constant_evaluated() && blockhouse_at(site, line))
#else
#define blockhouse_at_any_time(site, line) blockhouse_at(site, line)
#endif
#endif
