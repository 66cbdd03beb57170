/* Statements that depend on each other, on several streams, in groups and in graphs. */
#include "formulas.h"

#include <math.h>

enum { N = 3001, VECTORS = 4, STREAMS = 3, STATEMENTS = 400, MODULUS = 101 };

static cushim_handle handles[STREAMS];
static cushim_stream streams[STREAMS];
static double *device[VECTORS], host[VECTORS][N];

typedef enum form { SHIFTED, SUMMED, AXPY, FORMS } form;

typedef struct step {
  int to, from, shift, stream;
  form how;
} step;

static void run_on_device(const step *next) {
  const cushim_formula to = vector(device[next->to], N), from = vector(device[next->from], N);
  if (next->how == AXPY) {
    OK(cushim_daxpy(handles[next->stream], N, &(double){1}, device[next->from], 1, device[next->to],
                    1));
    return;
  }
  const cushim_formula term =
      next->how == SUMMED ? sum_of(from) : cushim_formula_cshift(from, next->shift, 0);
  OK(cushim_formula_store(handles[next->stream], to,
                          cushim_formula_mod(cushim_formula_add(to, term), number(MODULUS))));
}

static void run_on_host(const step *next) {
  double terms[N], sum = 0, *to = host[next->to];
  for (int i = 0; i < N; i++)
    sum += terms[i] = host[next->from][(i + next->shift * (next->how == SHIFTED)) % N];
  for (int i = 0; i < N; i++)
    to[i] = next->how == AXPY ? to[i] + terms[i]
                              : fmod(to[i] + (next->how == SUMMED ? sum : terms[i]), MODULUS);
}

/* Long runs of one form fill a group's lists. */
static void draw(step *steps, int stream_count, int others_in_100) {
  for (step *next = steps; next < steps + STATEMENTS; next++) {
    *next = (step){(int)random_between(0, VECTORS - 1), (int)random_between(0, VECTORS - 1),
                   (int)random_between(0, N - 1), (int)random_between(0, stream_count - 1)};
    if (random_between(0, 99) < others_in_100)
      next->how = next->to == next->from ? SUMMED : (form)random_between(SUMMED, AXPY);
    if (others_in_100 == 0 && next->to == next->from) next->shift = 0;
  }
}

static void compare(const step *steps) {
  static double got[N];
  for (int i = 0; i < STATEMENTS; i++) run_on_host(&steps[i]);
  for (int k = 0; k < VECTORS; k++) {
    OK(cushim_memcpy(got, device[k], sizeof got, CUSHIM_MEMCPY_DEFAULT));
    for (int i = 0; i < N; i++) CHECK(got[i] == host[k][i]);
  }
}

static void test_program(int stream_count, int others_in_100, bool in_group) {
  testing("%d streams, %d%% of other calls, group %d", stream_count, others_in_100, in_group);
  step steps[STATEMENTS];
  draw(steps, stream_count, others_in_100);
  if (in_group) OK(cushim_group_begin());
  for (int i = 0; i < STATEMENTS; i++) run_on_device(&steps[i]);
  if (in_group) OK(cushim_group_end());
  compare(steps);
}

static void test_graph(void) {
  step steps[STATEMENTS];
  cushim_graph graph = NULL;
  cushim_graph_exec ready = NULL;
  draw(steps, 1, 30);
  OK(cushim_stream_begin_capture(streams[0], CUSHIM_STREAM_CAPTURE_MODE_GLOBAL));
  for (int i = 0; i < STATEMENTS; i++) run_on_device(&steps[i]);
  OK(cushim_stream_end_capture(streams[0], &graph));
  OK(cushim_graph_instantiate(&ready, graph, 0));
  for (int turn = 0; turn < 2; turn++) {
    OK(cushim_graph_launch(ready, streams[1]));
    compare(steps);
  }
  OK(cushim_graph_exec_destroy(ready));
  OK(cushim_graph_destroy(graph));
}

int main(void) {
  for (int k = 0; k < VECTORS; k++) {
    for (int i = 0; i < N; i++) host[k][i] = (double)random_between(0, MODULUS);
    device[k] = device_copy(host[k], sizeof host[k]);
  }
  for (int i = 0; i < STREAMS; i++) {
    OK(cushim_create(&handles[i]));
    OK(cushim_stream_create_with_flags(&streams[i], CUSHIM_STREAM_NON_BLOCKING));
    OK(cushim_set_stream(handles[i], streams[i]));
  }
  for (int in_group = 0; in_group < 2; in_group++)
    for (int others = 0; others <= 30; others += 10) {
      test_program(1, others, in_group);
      test_program(STREAMS, others, in_group);
    }
  if (backend_has_graphs()) test_graph();
  return 0;
}
