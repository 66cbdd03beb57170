#ifndef CUSHIM_TOOLS_SELF_TEST_H
#define CUSHIM_TOOLS_SELF_TEST_H

#include <cushim.h>
#include <stdbool.h>

/* Adds the rounds that passed to `rounds`. On a failure, cushim or the test has said why. */
bool self_test(int device, double seconds, long *rounds);

#endif
