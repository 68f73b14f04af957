// On macOS a program that is linked for a large stack may not set its stack limit. Contest programs try to as a
// habit, and some give up if they cannot. They have their stack already, so they are told that it worked.
#include <sys/resource.h>

static inline int blockhouse_setrlimit(int resource, const struct rlimit *limit) {
    return resource == RLIMIT_STACK ? 0 : setrlimit((__typeof__(RLIMIT_STACK))resource, limit);
}

#define setrlimit blockhouse_setrlimit
