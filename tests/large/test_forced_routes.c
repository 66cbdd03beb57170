/* Each route, forced at small sizes, equals the definition of every routine that it can run. At
 * sizes of several tiles it equals cuBLAS. The trace shows that it did run. */
#include "large_sample.h"
#include "routes.h"
#include "sample.h"

#include <stdio.h>
#include <string.h>

#define RANK_K "syrk herk syr2k her2k syrkx herkx"

static const struct {
  const char *name, *families;
  int64_t longest; /* of the sizes that cuBLAS checks */
} routes[] = {
    {"update",
     "ger gerc syr complex_syr her spr hpr syr2 complex_syr2 her2 spr2 hpr2 geam dgmm tpttr trttp",
     1500},
    {"band_product", "gbmv sbmv hbmv tbmv", 900},
    {"triangle_product", "symv complex_symv hemv spmv hpmv trmv tpmv symm hemm trmm", 700},
    {"tile_product", "gemv gemm symm hemm trmm " RANK_K, 900},
    {"deep_product", "gemv gemm " RANK_K, 20},
    {"staged_product", "gemv gemm", 100},
    {"substitution", "trsm trmm", 100},
    {"strip_solve", "trsv tbsv tpsv trsm", 500},
    {"band_solve", "tbsv", 600},
    {"full_gemm", RANK_K, 900},
    {"expansion", "symm hemm", 300},
    {"halving", "trsm trmm", 400},
    {"register_lu", "getrf_batched matinv_batched", 32},
    {"staged_lu", "getrf_batched getrs_batched getri_batched matinv_batched", 70},
    {"staged_qr", "geqrf_batched gels_batched", 50}};

static cushim_handle handle;
static int failures, taken;

/* Every call is traced. This counts the lines that name the route, and shows only failures. */
static FILE *screen;
static char wanted_note[64];

static ssize_t sift(void *unused, const char *line, size_t bytes) {
  taken += memmem(line, bytes, wanted_note, strlen(wanted_note)) != NULL;
  if (strncmp(line, "cushim", strlen("cushim")) != 0) fwrite(line, 1, bytes, screen);
  return (ssize_t)bytes;
}

static void show_error(const char *line, void *unused) { fprintf(screen, "%s\n", line); }

static void against_definition(const routine_entry *routine) {
  sample call;
  sample_make(&call, routine,
              &(sample_rules){1, random_between(0, 1) ? 8 : 40, .count = 3, .any_increment = true,
                              .special_values = true,
                              .scalars = random_between(SCALARS_ON_HOST, SCALARS_MIXED),
                              .tables = SCALARS_MIXED});
  oracle(&call);
  failures += sample_run(&call, FORM_C, handle) != 0 || !sample_matches(&call);
  sample_free(&call);
}

static void against_cublas(const routine_entry *routine, int64_t longest) {
  large_sample call;
  char shape[SHAPE_BYTES];
  large_shape_at_random(shape, routine, longest, 3000000);
  large_sample_make(&call, routine, shape);
  large_run_plain(&call, 1);
  large_accept(&call);
  large_reset(&call);
  large_run(&call, FORM_C, 1);
  failures += !large_matches(&call, false);
}

int main(int argc, char **argv) {
  const int turns = argc > 1 ? atoi(argv[1]) : 3;
  setenv("CUSHIM_TRACE", "1", 1);
  screen = stderr;
  stderr = fopencookie(NULL, "w", (cookie_io_functions_t){.write = sift});
  setvbuf(stderr, NULL, _IOLBF, 0);
  require_routes();
  OK(cushim_set_error_printer(show_error, NULL));
  large_samples_start(1 << 30);
  OK(cushim_thread_handle(&handle));
  for (int i = 0; i < COUNT(routes); i++) {
    force_route(routes[i].name);
    snprintf(wanted_note, sizeof wanted_note, "route: %s", routes[i].name);
    int tried = 0;
    const int earlier_failures = failures;
    taken = 0;
    EACH_ROUTINE(routine) {
      if (!takes_large_samples(routine) || !is_among(routine, routes[i].families)) continue;
      for (int turn = 0; turn < turns; turn++, tried += 2) {
        testing("%s by %s", routine->name, routes[i].name);
        against_definition(routine);
        against_cublas(routine, routes[i].longest);
      }
    }
    printf("%s ran %d of %d calls, and %d were wrong.\n", routes[i].name, taken, tried,
           failures - earlier_failures);
    failures += 4 * taken < tried;
  }
  CHECK(failures == 0);
}
