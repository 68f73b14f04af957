// Has the accident of Windows that its input names, and otherwise prints 5. A child gets its part as arguments.
#include <assert.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// For 300 ms of this thread's CPU time.
static DWORD WINAPI spin(void *unused) {
    FILETIME start, end, kernel, user;
    do {
        for (volatile int i = 0; i < 100000;) i = i + 1;
        GetThreadTimes(GetCurrentThread(), &start, &end, &kernel, &user);
    } while (kernel.dwLowDateTime + user.dwLowDateTime < 3000000);
    return 0;
}

static void hold(size_t mib) {
    volatile char *block = malloc(mib << 20);
    for (size_t i = 0; i < mib << 20; i += 1024) block[i] = 1;
}

static int descend(int depth) {
    volatile char locals[200] = {1};
    return depth ? descend(depth - 1) + locals[0] : 0;
}

int main(int argc, char **argv) {
    char kind[32] = "", self[MAX_PATH];
    GetModuleFileNameA(NULL, self, MAX_PATH);
    volatile int zero = 0, one = 1;
    if (argc > 1) strcpy(kind, argv[1]);
    else if (scanf("%31s", kind) != 1) return 2;
#define WHEN(name) if (!strcmp(kind, name))
#define START(mode, part) _spawnl(mode, self, "child", part, NULL)
    WHEN("null") *(volatile int *)(size_t)zero = 1;
    WHEN("divide") zero = one / zero;
    WHEN("trap") __builtin_trap();
    WHEN("assert") assert(zero);
    WHEN("fail-fast") ExitProcess(0xC0000409);
    WHEN("unusual") ExitProcess(0xC0000008);
    WHEN("three") return 3;
    WHEN("negative") return -1;
    WHEN("recursion") descend(4000000);

    WHEN("spin") return spin(NULL);
    WHEN("alone") spin(NULL);
    WHEN("threads") { HANDLE other = CreateThread(NULL, 0, spin, NULL, 0, NULL); spin(NULL); WaitForSingleObject(other, INFINITE); }
    WHEN("children") { spin(NULL); START(_P_WAIT, "spin"); }
    WHEN("fits") { hold(30); Sleep(200); }
    WHEN("grow") { hold(100); Sleep(200); }
    WHEN("growing-child") return START(_P_WAIT, "grow");
    WHEN("flood") for (int i = 0; i < 20000; i++) printf("%999d\n", i);
    WHEN("sleep") Sleep(20000);

#ifdef HELD
    // A grandchild whose parent has gone keeps the file HELD to itself.
    WHEN("keep") { CreateFileA(HELD, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL); Sleep(60000); }
    WHEN("pass-on") return START(_P_NOWAIT, "keep") == -1;
    if (!strncmp(kind, "leave", 5) && START(_P_WAIT, "pass-on") == 0)
        for (int i = 0; i < 3000 && _access(HELD, 0); i++) Sleep(10);
    WHEN("leave-and-stay") Sleep(60000);
#endif
    puts("5");
}
