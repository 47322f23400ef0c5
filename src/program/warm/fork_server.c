/* Linked into C, C++ and Rust programs. With STRESS_WARM set, the process stops here, before any
 * of the program's own initialisers, and forks a child that carries on for each request.
 * The messages are described in ../process/wire.rs.
 *
 * A program may define globals named read, write or fork, so this uses none of those names. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#if !defined(__GLIBC__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || !defined(__LP64__)
#error "warm start needs 64-bit little-endian glibc"
#endif

extern pid_t __fork(void);
/* The constructor and destructor of std::ios_base::Init. One that lived on would keep the
 * program's own from flushing the streams at exit. */
extern void set_up_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void release_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

static char request[1 << 14];

static void leave(int status) { syscall(SYS_exit_group, status); }

static void receive(long pipe, char *into, long length) {
    while (length > 0) {
        long got = syscall(SYS_read, pipe, into, length);
        if (got <= 0) {
            leave(0);
        }
        into += got;
        length -= got;
    }
}

/* Returns the text after "STRESS_WARM=", and hides the variable from the program's children. */
static char *take_setting(char **environment) {
    static const char name[] = "STRESS_WARM=";
    for (; *environment; environment++) {
        unsigned same = 0;
        while (name[same] && name[same] == (*environment)[same]) {
            same++;
        }
        if (!name[same]) {
            **environment = '_';
            return *environment + same;
        }
    }
    return 0;
}

static long take_number(char **text) {
    long number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text) {
        number = number * 10 + (**text - '0');
    }
    ++*text;
    return number;
}

static void serve(int count, char **arguments, char **environment) {
    char *setting = take_setting(environment);
    if (!setting) {
        return;
    }
    long requests = take_number(&setting);
    long replies = take_number(&setting);
    if (set_up_streams && release_streams) {
        static char unused;
        set_up_streams(&unused);
        release_streams(&unused);
    }
    for (;;) {
        uint32_t length = 0;
        receive(requests, (char *)&length, sizeof length);
        if (length > sizeof request) {
            leave(1);
        }
        receive(requests, request, length);
        char *word = request;
        for (int at = 1; at < count; at++) {
            arguments[at] = word;
            while (*word++) {
            }
        }
        pid_t child = __fork();
        if (child == 0) {
            syscall(SYS_close, requests);
            syscall(SYS_close, replies);
            errno = 0;
            return;
        }
        int status = 0;
        struct rusage usage = {0};
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) < 0) {
            leave(1);
        }
        int64_t reply[4] = {
            status,
            (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec +
                usage.ru_stime.tv_usec,
            usage.ru_maxrss,
            /* Any child that is left is one that the case left behind. */
            syscall(SYS_wait4, -1, 0, WNOHANG, 0) >= 0,
        };
        syscall(SYS_write, replies, reply, sizeof reply);
    }
}

/* Priorities up to 100 are reserved, so this runs after the runtime's and before the program's. */
__attribute__((used, section(".init_array.00100"))) static void (*const start)(int, char **,
                                                                               char **) = serve;
