// The least that judging can cost: only starting each program on each input.
// Usage: floor THREADS ROUNDS PROGRAM... -- INPUT...   It prints the seconds that one round took.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>

static char **programs, **inputs;
static long program_count, input_count, total;
static atomic_long next;

static void *work(void *unused) {
    for (long run; (run = next++) < total;) {
        char *arguments[] = {programs[run % program_count], NULL};
        posix_spawn_file_actions_t streams;
        posix_spawn_file_actions_init(&streams);
        posix_spawn_file_actions_addopen(&streams, 0, inputs[run / program_count % input_count], O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&streams, 1, "/dev/null", O_WRONLY, 0);
        pid_t child;
        int status;
        if (posix_spawn(&child, arguments[0], &streams, NULL, arguments, arguments + 1)) exit(1);
        if (waitpid(child, &status, 0) < 0 || status) exit(1);
        posix_spawn_file_actions_destroy(&streams);
    }
    return unused;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int count, char **words) {
    int threads = atoi(words[1]), rounds = atoi(words[2]);
    for (programs = words + 3; strcmp(programs[program_count], "--");) program_count++;
    inputs = programs + program_count + 1;
    input_count = words + count - inputs;
    total = rounds * program_count * input_count;
    pthread_t workers[threads];
    double start = now();
    for (int i = 0; i < threads; i++) pthread_create(&workers[i], NULL, work, NULL);
    for (int i = 0; i < threads; i++) pthread_join(workers[i], NULL);
    printf("%f\n", (now() - start) / rounds);
}
