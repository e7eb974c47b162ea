// Runs a command and prints its wall time in seconds and its peak memory in kB to standard error.
// A child's peak includes its parent's, so the parent has to be this small.
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct timespec start, stop;
    struct rusage usage;
    int status;
    if (argc < 2) return 2;
    clock_gettime(CLOCK_MONOTONIC, &start);
    pid_t child = vfork();
    if (child == 0) execv(argv[1], argv + 1), _exit(127);
    if (wait4(child, &status, 0, &usage) < 0) return 2;
    clock_gettime(CLOCK_MONOTONIC, &stop);
    fprintf(stderr, "%.6f %ld\n", stop.tv_sec - start.tv_sec + (stop.tv_nsec - start.tv_nsec) / 1e9, usage.ru_maxrss);
    return status != 0;
}
