/* Seeded random shapes, on both sides of every threshold of c/cuda/routes/choice.c, agree with
 * cuBLAS. A second run, and a graph's replay, give the same bits. */
#include "large_sample.h"
#include "routes.h"

static cushim_stream captured;
static cushim_handle capturing;

static void replay_from_graph(const large_sample *call) {
  cushim_graph graph;
  cushim_graph_exec exec;
  OK(cushim_stream_begin_capture(captured, CUSHIM_STREAM_CAPTURE_MODE_GLOBAL));
  OK(call->routine->forms[FORM_C]((void *)&capturing, call->arguments, 1));
  OK(cushim_stream_end_capture(captured, &graph));
  OK(cushim_graph_instantiate(&exec, graph, 0));
  for (int replay = 0; replay < 2; replay++) {
    large_reset(call);
    OK(cushim_graph_launch(exec, captured));
  }
  OK(cushim_stream_synchronize(captured));
  OK(cushim_graph_exec_destroy(exec));
  OK(cushim_graph_destroy(graph));
}

static bool agrees(const routine_entry *routine, bool by_graph) {
  large_sample call;
  char shape[SHAPE_BYTES];
  /* cuBLAS takes long over the longest bands and rank updates. */
  const int64_t longest = !random_between(0, 1) || is_among(routine, "tbsv") ? 4000 : 100000;
  large_shape_at_random(shape, routine, longest, 12000000);
  large_sample_make(&call, routine, shape);
  large_run_plain(&call, 1);
  large_accept(&call);
  large_reset(&call);
  large_run(&call, FORM_V2, 1);
  if (!large_matches(&call, false)) return false;
  large_accept(&call);
  large_reset(&call);
  if (by_graph)
    replay_from_graph(&call);
  else
    large_run(&call, FORM_C, 1);
  return large_matches(&call, true);
}

int main(int argc, char **argv) {
  const int turns = argc > 1 ? atoi(argv[1]) : 4;
  require_routes();
  large_samples_start(INT64_C(3) << 30);
  OK(cushim_create(&capturing));
  OK(cushim_stream_create(&captured));
  OK(cushim_set_stream(capturing, captured));
  int failures = 0;
  EACH_ROUTINE(routine)
  for (int turn = 0; turn < turns && takes_large_samples(routine); turn++)
    failures += !agrees(routine, turn % 4 == 0);
  CHECK(failures == 0);
}
