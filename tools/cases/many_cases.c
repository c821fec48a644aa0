/* Runs a solution, compiled with -Dmain=solve, on case after case in one process. Linux only.
 *
 * The file named holds inputs and their answers in turn, each ended by a zero byte. A byte is
 * written for each case that passes, and the first failure of any kind ends the process.
 */
#undef main
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_OUTPUT = 1 << 13 };

extern char __data_start[], _end[];
int solve(void);

int main(int count, char **arguments) {
    const struct itimerval limit = {.it_value = {.tv_usec = 50000}};
    FILE *cases = fopen(arguments[count - 1], "rb");
    size_t globals = (size_t)(_end - __data_start), input_room = 0, answer_room = 0;
    char *fresh = memcpy(malloc(globals), __data_start, globals);
    char *input = NULL, *answer = NULL, *output = malloc(MOST_OUTPUT);
    while (getdelim(&input, &input_room, 0, cases) > 0) {
        getdelim(&answer, &answer_room, 0, cases);
        memcpy(__data_start, fresh, globals);
        output[0] = 0;
        stdin = fmemopen(input, strlen(input), "r");
        stdout = fmemopen(output, MOST_OUTPUT, "w");
        setitimer(ITIMER_VIRTUAL, &limit, NULL);
        int status = solve();
        fclose(stdin);
        fclose(stdout);
        if (status || strcmp(output, answer) || write(STDOUT_FILENO, ".", 1) != 1) break;
    }
    _exit(0);
}
