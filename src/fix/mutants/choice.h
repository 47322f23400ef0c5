/* Stands before a source that holds many edits. The program's arguments are the slot whose edit is
 * to be run, the number of that edit, and the milliseconds of CPU time that it may take. Slot 0 is
 * the unedited program, and slot -1 prints each slot that it reaches.
 *
 * It includes no header, since a header's names could clash with the program's own. */
#define STRESS_QUOTED(text) #text
#define STRESS_PREFIX(prefix) STRESS_QUOTED(prefix)
#define STRESS_SYMBOL(name) __asm__(STRESS_PREFIX(__USER_LABEL_PREFIX__) #name)

extern int stress_flush(void *) STRESS_SYMBOL(fflush);

static int stress_slot, stress_edit;
static char stress_reached[1 << 16];

static int stress_reach(unsigned short slot) {
    if (!stress_reached[slot]) {
        stress_reached[slot] = 1;
        __builtin_printf("\n@reached %d\n", slot);
        stress_flush(0);
    }
    return 0;
}

#define STRESS_AT(slot) (stress_slot == (slot) || (stress_slot < 0 && stress_reach(slot)))

static int stress_number(const char *digits) {
    int number = 0;
    for (; *digits >= '0'; digits++) {
        number = number * 10 + (*digits - '0');
    }
    return *digits == '-' ? -1 : number;
}

#ifdef _WIN32
extern int stress_arguments(int *, char ***, char ***, int, int *) STRESS_SYMBOL(__getmainargs);

/* Here a constructor gets no arguments, and a run that takes too long is stopped from outside. */
__attribute__((constructor)) static void stress_choose(void) {
    int count = 0, mode = 0;
    char **arguments = 0, **environment = 0;
    if (stress_arguments(&count, &arguments, &environment, 0, &mode) == 0 && count > 3) {
        stress_slot = stress_number(arguments[1]);
        stress_edit = stress_number(arguments[2]);
    }
}
#else
extern int stress_set_timer(int, const void *, void *) STRESS_SYMBOL(setitimer);

/* The timer's signal ends the process, which is a fork, so that its server need not start again. */
__attribute__((constructor)) static void stress_choose(int count, char **arguments) {
    const int of_cpu_time = 2;
    if (count > 3) {
        stress_slot = stress_number(arguments[1]);
        stress_edit = stress_number(arguments[2]);
        __INTPTR_TYPE__ milliseconds = stress_number(arguments[3]);
        __INTPTR_TYPE__ timer[4] = {0, 0, milliseconds / 1000, milliseconds % 1000 * 1000};
        stress_set_timer(of_cpu_time, timer, 0);
    }
}
#endif

/* Each edit runs on a few tiny inputs, so the build takes the time, as a rule. */
#if defined(__clang__) && !defined(STRESS_IS_SLOW)
#pragma clang optimize off
#elif !defined(STRESS_IS_SLOW)
#pragma GCC optimize("O0")
#endif
