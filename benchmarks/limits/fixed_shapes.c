#include "sample.h"
#include "shapes.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ROUTINES = 5 };

typedef struct cliff {
  const char *shape;
  struct {
    const char *name;
    double target;
  } routines[MOST_ROUTINES];
} cliff;

static const cliff cliffs[] = {
    {"m=1000000 n=1000000 k=1 kl=1 ku=1", {{"Dgbmv", 2000}, {"Dsbmv", 2000}, {"Dtbmv", 2000}}},
    {"m=100000 n=100000 k=64 kl=64 ku=64", {{"Dgbmv", 20}, {"Dsbmv", 20}, {"Dtbmv", 20}}},
    {"trans=1 k=1000000 n=16", {{"Dsyrk", 75}, {"Zherk", 75}, {"Dsyr2k", 75}}},
    {"trans=1 k=200000 n=64", {{"Dsyrk", 18}, {"Zherk", 18}, {"Dsyr2k", 18}}},
    {"trans=1 k=100000 n=256", {{"Dsyrk", 2.5}, {"Zherk", 2.5}, {"Dsyr2k", 2.5}}},
    {"trans=1 k=50000 n=1024", {{"Dsyrk", 1.5}, {"Zherk", 1.5}, {"Dsyr2k", 1.5}}},
    {"side=1 m=200000 n=64", {{"Dtrsm", 2.3}, {"Ztrsm", 2.3}, {"Zhemm", 2.3}}},
    {"side=1 m=100000 n=256 inplace=1", {{"Dtrsm", 2.2}, {"Ztrsm", 2.2}, {"Ztrmm", 2.2}}},
    {"side=0 m=3000 n=8", {{"Dtrsm", 4}}},
    {"side=0 m=16000 n=8", {{"Dtrsm", 4}, {"Dsymm", 2}}},
    {"n=3000", {{"Dtpsv", 6}}},
    {"n=100000 k=1", {{"Dtbsv", 10}}},
    {"n=10000 k=64", {{"Dtbsv", 3}}},
    {"n=16000", {{"Dtpsv", 6}, {"Dsymv", 2}, {"Zhemv", 1.7}}},
    {"n=16000", {{"Dspmv", 3}, {"Dtrmv", 6}, {"Dtpmv", 3}, {"Dspr", 8}}},
    {"m=3 n=16000000 k=3 transa=0 transb=0", {{"Dger", 3.5}, {"Ddgmm", 3.5}, {"Dgemm", 3.5}}},
    {"m=3 n=16000000 transa=1", {{"Dgeam", 3.5}}},
    {"m=3 n=3 k=3 count=1000000",
     {{"DgemmStridedBatched", 40},
      {"ZgemmStridedBatched", 60},
      {"DgemvStridedBatched", 11},
      {"DgetrsBatched", 14},
      {"DmatinvBatched", 10}}},
    {"m=8 n=8 k=8 count=625000",
     {{"DgemmStridedBatched", 4},
      {"DgemvStridedBatched", 3},
      {"DgetrsBatched", 3.5},
      {"DmatinvBatched", 5}}},
    {"n=20 count=100000", {{"DgetrfBatched", 1.5}, {"DgetrsBatched", 4}, {"DmatinvBatched", 3}}}};

/* The two numbers fill the format, for the smaller and the larger call. */
static const struct {
  const char *routine, *format;
  long sizes[2];
} growths[] = {{"Dgbmv", "m=%1$ld n=%1$ld kl=2 ku=1 trans=0", {4000000, 40000000}},
               {"Dtbmv", "n=%ld k=40 trans=1", {500000, 5000000}},
               {"Dsymv", "n=%ld", {7000, 22136}},
               {"Dspr", "n=%ld", {7000, 22136}},
               {"Dgemm", "m=5 n=%ld k=5 transa=0 transb=0", {3000000, 30000000}},
               {"Dsyrk", "trans=1 n=4 k=%ld", {5000000, 50000000}},
               {"Dsyrk", "trans=1 n=100 k=%ld", {200000, 2000000}},
               {"Dsymm", "side=1 n=50 m=%ld", {300000, 3000000}},
               {"Dtrsm", "side=1 n=200 trans=0 m=%ld", {80000, 800000}},
               {"Dtpsv", "n=%ld trans=0", {7000, 22136}},
               {"Dtbsv", "n=%ld k=20 trans=0", {700000, 7000000}},
               {"DgetrfBatched", "n=12 count=%ld", {100000, 1000000}}};

static const routine_entry *named(const char *name) {
  char full[64];
  snprintf(full, sizeof full, "cublas%s", name);
  return find_routine(full);
}

void each_known_cliff(visitor *visit) {
  char shape[SHAPE_BYTES];
  for (const cliff *next = cliffs; next < cliffs + COUNT(cliffs); next++) {
    snprintf(shape, sizeof shape, "beta0=1 %s", next->shape);
    for (int i = 0; i < MOST_ROUTINES && next->routines[i].name; i++)
      visit(named(next->routines[i].name), "cliff", shape, next->routines[i].target);
  }
}

void each_growing_pair(visitor *visit) {
  char shape[SHAPE_BYTES];
  for (int i = 0; i < 2 * COUNT(growths); i++) {
    random_seed(i / 2); /* so that both calls have the same options */
    snprintf(shape, sizeof shape, growths[i / 2].format, growths[i / 2].sizes[i % 2]);
    visit(named(growths[i / 2].routine), i % 2 ? "growth x10" : "growth x1", shape, 0);
  }
}
