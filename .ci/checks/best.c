/* Prints the best back end that this CPU can run. */
#include <stdio.h>

#include "dispatch.c"

int main(void) {
    int runnable[PD_BACKENDS];
    pd_runnable_backends(runnable);
    return puts(pd_backend_name(runnable[0])) < 0;
}
