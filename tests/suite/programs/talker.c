// Both sides of every way in which a dialogue can go. The interactor reads which from its input, and tells the solution.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    RIGHT,
    WRONG_THEN_CRASH_AT_EOF,
    WRONG_THEN_SPIN,
    CRASH_FIRST,
    EXIT_FIRST,
    CRASH_AFTER_ACCEPTANCE,
    CHATTER_AFTER_ACCEPTANCE,
    NO_FLUSH,
    BOTH_FLOOD,
    OUTPUT_CLOSED_EARLY,
    INTERACTOR_WRITES_LATE,
    INTERACTOR_WORKS_LONG,
    LEAVES_A_CHILD,
    INTERACTOR_DIES,
    INTERACTOR_GIVES_UP,
    SPIN_AFTER_ACCEPTANCE,
};
enum { FLOOD = 200000, RIGHT_ANSWER = 7 };

static int hear(void) {
    char line[64];
    return fgets(line, sizeof line, stdin) ? (int)strtol(line, NULL, 10) : -1;
}

static void say(int number) {
    (void)printf("%d\n", number);
    (void)fflush(stdout);
}

static void flood(void) {
    for (int i = 0; i < FLOOD; i++) {
        (void)puts("12345678");
    }
    (void)fflush(stdout);
}

static void skip(int lines) {
    while (lines-- > 0 && hear() >= 0) {
    }
}

#ifdef ACCEPTS
int main(int count, char **words) {
    char line[64];
    FILE *input = count > 1 ? fopen(words[1], "r") : NULL;
    const int way = input && fgets(line, sizeof line, input) ? (int)strtol(line, NULL, 10) : -1;
    say(way);
    if (way == INTERACTOR_DIES) {
        (void)raise(SIGSEGV);
    } else if (way == INTERACTOR_GIVES_UP) {
        return 3;
    } else if (way == BOTH_FLOOD) {
        flood();
        skip(FLOOD);
    } else if (way == OUTPUT_CLOSED_EARLY) {
        (void)fclose(stdout);
    } else if (way == INTERACTOR_WORKS_LONG) {
        for (volatile long i = 0; i < 50000000; i = i + 1) {
        }
        say(0);
    }
    const int answer = hear();
    if (way == INTERACTOR_WRITES_LATE) {
        skip(1);
        flood();
    }
    return answer == RIGHT_ANSWER ? ACCEPTS : REJECTS;
}
#else
int main(void) {
    const int way = hear();
    if (way == CRASH_FIRST) {
        abort();
    } else if (way == EXIT_FIRST) {
        return 0;
    } else if (way == NO_FLUSH) {
        (void)printf("%d\n", RIGHT_ANSWER);
        return hear();
    } else if (way == BOTH_FLOOD) {
        flood();
        skip(FLOOD);
    } else if (way == OUTPUT_CLOSED_EARLY || way == INTERACTOR_WORKS_LONG) {
        skip(1);
    } else if (way == LEAVES_A_CHILD && fork() == 0) {
        pause();
    }
    say(way == WRONG_THEN_CRASH_AT_EOF || way == WRONG_THEN_SPIN ? 0 : RIGHT_ANSWER);
    if (way == WRONG_THEN_CRASH_AT_EOF || way == CRASH_AFTER_ACCEPTANCE || way == INTERACTOR_DIES) {
        skip(1);
        abort();
    } else if (way == CHATTER_AFTER_ACCEPTANCE) {
        skip(1);
        flood();
    }
    for (volatile int spins = way == WRONG_THEN_SPIN || way == SPIN_AFTER_ACCEPTANCE; spins;) {
    }
    return 0;
}
#endif
