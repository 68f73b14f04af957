/* Linked into a program that calls `system`, on Windows. Commands such as `pause` are for a console window. A judge has
   none of them, and here they would print into the output. This is C and C++ alike. */
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
int __real_system(const char *);
int __wrap_system(const char *);
#ifdef __cplusplus
}
#endif

int __wrap_system(const char *command) {
    static const char *const names[] = {"pause", "cls", "color", "chcp", "title", "mode"};
    size_t at;
    for (at = 0; command && at < sizeof names / sizeof *names; at++) {
        size_t length = strlen(names[at]);
        if (!_strnicmp(command, names[at], length) && strchr(" >", command[length])) return 0;
    }
    return __real_system(command);
}
