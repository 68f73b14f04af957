// System calls for code that is linked into other people's programs, and so cannot use the C library: contest
// programs have globals called `wait`, `time` or `link`, and the linker would take those for the library's functions.

#pragma once

#include <asm/unistd.h>

static inline __attribute__((always_inline)) long call(long number, long a, long b, long c, long d, long e, long f) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#endif
}

#define CALL_WITH(name, a, b, c, d, e, ...) call(__NR_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), 0)
#define CALL(...) CALL_WITH(__VA_ARGS__, 0, 0, 0, 0, 0, 0)

// As the kernel gives it.
struct usage { long user[2], system[2], peak_kib, unused[3], minor_faults, major_faults, rest[8]; };

static inline long cpu_microseconds(const struct usage *used) {
    return (used->user[0] + used->system[0]) * 1000000 + used->user[1] + used->system[1];
}
