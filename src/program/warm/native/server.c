/* Linked into C, C++ and Rust programs. With STRESS_WARM set, the process stops here, before any
 * of the program's own initialisers, and carries on from here for each case: in a fork, or else
 * itself, after which its memory is put back.
 * The messages are described in ../../process/wire.rs.
 *
 * A program may define globals named read, write or fork, so this uses none of those names. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>

#if !defined(__GLIBC__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || !defined(__LP64__)
#error "warm start needs 64-bit little-endian glibc"
#endif

#include "memory_image.h"
#include "tripwire.h"

extern pid_t __fork(void);
/* The constructor and destructor of std::ios_base::Init. One that lived on would keep the
 * program's own from flushing the streams at exit. */
extern void set_up_streams(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void release_streams(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

enum {
    STACK_SIZE = 1 << 16,
    LONGEST_BATCH = 1 << 18,
    /* A case that prints more ends its batch, so that the worker reads it from the stream. */
    LONGEST_RECORDED_OUTPUT = 1 << 16,
    /* A batch starts no further case after this time, so that a slow case is always its last. */
    BATCH_MICROSECONDS = 10000,
};

struct reply {
    int64_t status, microseconds, kilobytes, has_trouble;
};

/* It lies in a mapping of its own, which no case changes and nothing puts back. */
struct server {
    struct memory_image image;
    long requests, replies, batch;
    int argument_count;
    char **arguments;
    ucontext_t program, loop;
    /* The system call that has ended the last case, and the low byte of its first argument. */
    int last_call, last_argument;
    char request[1 << 14];
    char inputs[LONGEST_BATCH];
    struct {
        uint32_t microseconds, printed, logged;
        char text[LONGEST_RECORDED_OUTPUT];
    } record;
    _Alignas(64) char loop_stack[STACK_SIZE];
};

static struct server *the_server;

/* The process has one thread, and the tripwire would take exit_group for the end of a case. */
static void leave(int status) { syscall(SYS_exit, status); }

/* The worker logs the last line of a server that gives up. */
#define SAY(reason) syscall(SYS_write, STDERR_FILENO, "\n" reason, sizeof(reason))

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

static void receive_request(struct server *server) {
    uint32_t length = 0;
    receive(server->requests, (char *)&length, sizeof length);
    if (length > sizeof server->request) {
        leave(1);
    }
    receive(server->requests, server->request, length);
    char *word = server->request;
    for (int at = 1; at < server->argument_count; at++) {
        server->arguments[at] = word;
        while (*word++) {
        }
    }
}

static struct reply await_fork(long child) {
    int status = 0;
    struct rusage usage = {0};
    if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) < 0) {
        leave(1);
    }
    return (struct reply){
        status,
        (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec +
            usage.ru_stime.tv_usec,
        usage.ru_maxrss,
        /* Any child that is left is one that the case left behind. */
        syscall(SYS_wait4, -1, 0, WNOHANG, 0) >= 0,
    };
}

/* It returns only in a child. */
static void serve_by_forks(struct server *server) {
    for (;;) {
        receive_request(server);
        pid_t child = __fork();
        if (child == 0) {
            syscall(SYS_close, server->requests);
            syscall(SYS_close, server->replies);
            syscall(SYS_close, server->batch);
            return;
        }
        struct reply reply = await_fork(child);
        syscall(SYS_write, server->replies, &reply, sizeof reply);
    }
}

static long microseconds_on(clockid_t clock) {
    struct timespec now = {0};
    syscall(SYS_clock_gettime, clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Records the case that has ended, and lays out the next. Returns 0 if it printed too much. */
static int move_on(struct server *server, long microseconds, const char *input, long length) {
    char *text = server->record.text;
    long printed = syscall(SYS_pread64, STDOUT_FILENO, text, LONGEST_RECORDED_OUTPUT, 0L);
    long room = LONGEST_RECORDED_OUTPUT - printed;
    long logged = printed < 0 ? -1 : syscall(SYS_pread64, STDERR_FILENO, text + printed, room, 0L);
    if (logged < 0 || logged == room) {
        return 0;
    }
    server->record.microseconds = microseconds;
    server->record.printed = printed;
    server->record.logged = logged;
    long header = text - (char *)&server->record;
    syscall(SYS_write, server->batch, &server->record, header + printed + logged);
    syscall(SYS_ftruncate, STDOUT_FILENO, 0L);
    if (logged) {
        syscall(SYS_ftruncate, STDERR_FILENO, 0L);
    }
    syscall(SYS_pwrite64, STDIN_FILENO, input, length, 0L);
    syscall(SYS_ftruncate, STDIN_FILENO, length);
    syscall(SYS_lseek, STDIN_FILENO, 0L, SEEK_SET);
    return 1;
}

static void end_case(int signal, siginfo_t *call, void *context) {
    (void)signal, (void)context;
    the_server->last_call = call->si_syscall;
    the_server->last_argument = call->si_errno;
    setcontext(&the_server->loop);
}

static struct reply run_case(struct server *server) {
    long start = microseconds_on(CLOCK_THREAD_CPUTIME_ID);
    swapcontext(&server->loop, &server->program);
    long microseconds = microseconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
    put_back(&server->image);
    int has_exited = server->last_call == SYS_exit_group;
    if (!has_exited) {
        SAY("makes a system call that could outlast its case");
    }
    return (struct reply){W_EXITCODE(server->last_argument, 0), microseconds, 0, !has_exited};
}

static struct reply run_batch(struct server *server) {
    long left = syscall(SYS_pread64, server->batch, server->inputs, sizeof server->inputs, 0L);
    if (left > 0) {
        syscall(SYS_lseek, server->batch, 0L, SEEK_END);
    }
    const char *next = server->inputs;
    long end = microseconds_on(CLOCK_MONOTONIC) + BATCH_MICROSECONDS;
    for (;;) {
        struct reply reply = run_case(server);
        int has_failed = reply.status || reply.has_trouble;
        if (has_failed || left <= 0 || microseconds_on(CLOCK_MONOTONIC) > end) {
            return reply;
        }
        uint32_t length = 0;
        __builtin_memcpy(&length, next, sizeof length);
        if (!move_on(server, reply.microseconds, next + sizeof length, length)) {
            return reply;
        }
        next += sizeof length + length;
        left -= (long)sizeof length + length;
    }
}

/* It runs on a stack of its own, since each case writes over the program's. */
static void serve_in_place(void) {
    struct server *server = the_server;
    struct sigaction action = {.sa_sigaction = end_case, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGSYS, &action, 0) || !save(&server->image) || !lay_tripwire()) {
        SAY("starts with too much memory in use, or this system cannot watch its calls");
        leave(1);
    }
    for (;;) {
        receive_request(server);
        struct reply reply = run_batch(server);
        struct rusage usage = {0};
        syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
        reply.kilobytes = usage.ru_maxrss;
        syscall(SYS_write, server->replies, &reply, sizeof reply);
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

/* It returns once for each case. */
static void start_in_place(struct server *server) {
    the_server = server;
    if (getcontext(&server->loop)) {
        leave(1);
    }
    server->loop.uc_stack = (stack_t){.ss_sp = server->loop_stack, .ss_size = STACK_SIZE};
    makecontext(&server->loop, serve_in_place, 0);
    swapcontext(&server->program, &server->loop);
}

/* The setting is the three descriptors, and then "reused" or "warm". */
static void serve(int count, char **arguments, char **environment) {
    char *setting = take_setting(environment);
    if (!setting) {
        return;
    }
    long access = PROT_READ | PROT_WRITE;
    long kind = MAP_SHARED | MAP_ANONYMOUS;
    long address = syscall(SYS_mmap, 0L, sizeof *the_server, access, kind, -1L, 0L);
    if (address == -1) {
        leave(1);
    }
    struct server *server = (struct server *)as_pointer(address);
    server->requests = take_number(&setting);
    server->replies = take_number(&setting);
    server->batch = take_number(&setting);
    server->argument_count = count;
    server->arguments = arguments;
    if (set_up_streams && release_streams) {
        static char unused;
        set_up_streams(&unused);
        release_streams(&unused);
    }
    if (*setting == 'r') {
        start_in_place(server);
    } else {
        serve_by_forks(server);
    }
    errno = 0;
}

/* Priorities up to 100 are reserved, so this runs after the runtime's and before the program's. */
__attribute__((used, section(".init_array.00100"))) static void (*const start)(int, char **,
                                                                               char **) = serve;
