/* Every routine, through every interface, equals its definition. */
#include "sample.h"

int main(void) {
  cushim_handle handle;
  cushim_stream stream;
  OK(cushim_create(&handle));
  OK(cushim_stream_create_with_flags(&stream, CUSHIM_STREAM_NON_BLOCKING));
  OK(cushim_set_stream(handle, stream));
  for (int r = 0; r < routine_count; r++) {
    for (int turn = 0; turn < 120; turn++) {
      const form how = turn % FORMS;
      const sample_rules rules = {.largest = turn % 2 ? 4 : 19,
                                  .any_increment = true,
                                  .special_scalars = true,
                                  .scalars = random_between(SCALARS_ON_HOST, SCALARS_MIXED),
                                  .result = how == FORM_LEGACY ? SCALARS_ON_HOST : SCALARS_MIXED};
      sample call;
      testing("%s, form %d, turn %d, scalars %d", routine_table[r].name, how, turn, rules.scalars);
      OK(cushim_set_pointer_mode(handle, random_between(0, 1)));
      sample_make(&call, &routine_table[r], &rules);
      oracle(&call);
      OK(sample_run(&call, how, handle));
      CHECK(sample_matches(&call));
      sample_free(&call);
    }
  }
}
