#ifndef blockhouse_report
/* Functions are declared by their symbols, since a header could clash with the program's own names, and so could the
   library's `write`. `int` may be a macro. */
#define BLOCKHOUSE_QUOTED(prefix) #prefix
#define BLOCKHOUSE_PREFIX(prefix) BLOCKHOUSE_QUOTED(prefix)
#define BLOCKHOUSE_SYMBOL(name) __asm__(BLOCKHOUSE_PREFIX(__USER_LABEL_PREFIX__) name)
#ifdef _WIN32
extern signed blockhouse_format(char *, const char *, ...) BLOCKHOUSE_SYMBOL("sprintf");
extern signed blockhouse_write(signed, const void *, unsigned) BLOCKHOUSE_SYMBOL("_write");
#define blockhouse_report(...) do { \
    char blockhouse_text[64]; \
    blockhouse_write(1, blockhouse_text, blockhouse_format(blockhouse_text, __VA_ARGS__)); } while (0)
#else
extern signed blockhouse_print(signed, const char *, ...) BLOCKHOUSE_SYMBOL("dprintf");
#define blockhouse_report(...) blockhouse_print(1, __VA_ARGS__)
#endif
#if defined __cplusplus && (__GNUC__ >= 9 || __clang_major__ >= 9)
#define blockhouse_is_compiling() __builtin_is_constant_evaluated()
#else
#define blockhouse_is_compiling() 0
#endif
#endif
