// Has the accident that its input names, and otherwise prints 5. It is also valid C++.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#include <process.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// There `clock` tells the time since the start.
static clock_t cpu_clock(void) {
    FILETIME start, end, kernel, user;
    GetThreadTimes(GetCurrentThread(), &start, &end, &kernel, &user);
    return (kernel.dwLowDateTime + user.dwLowDateTime) / (10000000 / CLOCKS_PER_SEC);
}
#define clock cpu_clock
#define fork() _spawnl(_P_NOWAIT, argv[0], "child", "sleep", NULL)
#endif

char untouched[400000000];

static void spin(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC)
        for (volatile int i = 0; i < 100000;) i = i + 1;
}

__attribute__((noinline)) static int descend(int depth) {
    volatile char locals[100];
    locals[0] = 0;
    return depth ? descend(depth - 1) + locals[0] : 0;
}

int main(int argc, char **argv) {
    if (argc > 1) return sleep(6);
    char kind[32];
    volatile int zero = 0;
    if (scanf("%31s", kind) != 1) return 2;
#define WHEN(name) if (!strcmp(kind, name))
    // In blocks, since Wine's `printf` makes a system call for each line.
    WHEN("echo") {
        char block[4096];
        getchar();
        for (size_t size; (size = fread(block, 1, sizeof block, stdin));) fwrite(block, 1, size, stdout);
        return 0;
    }
    WHEN("blanks") { printf("5 \n\n"); return 0; }
    WHEN("unended") { printf("5"); return 0; }
    WHEN("silent") return 0;
    WHEN("chatty") for (int i = 0; i < 6000; i++) fprintf(stderr, "%999d\n", i);
    WHEN("deep") descend(200000);
    WHEN("untouched") untouched[zero] = 1;
    WHEN("half") spin(0.5);
    WHEN("child") if (!fork()) { sleep(6); _exit(0); }
    WHEN("loop") spin(7);
    WHEN("sleep") sleep(7);
    WHEN("slow") spin(1.3);
    WHEN("flood") for (int i = 0; i < 200000; i++) printf("%999d\n", i);
    WHEN("grow") for (int i = 0; i < 400; i++) { char *volatile block = (char *)malloc(1 << 20); memset(block, 1, 1 << 20); }
    WHEN("recursion") descend(100000000);
    WHEN("crash") *(volatile int *)(size_t)zero = 1;
    WHEN("prompt") printf("Enter n: ");
    printf("5\n");
    WHEN("surplus") printf("0\n");
    WHEN("status") return 1;
}
