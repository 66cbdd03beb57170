/* Grouped gemm equals the batched gemm of each group, and checks each group's entries. */
#include "sample.h"

#include <stdio.h>
#include <string.h>

enum { GROUPS = 3, SIZE = 2, ENTRIES = GROUPS * SIZE };

typedef struct grouped_call {
  const routine_entry *routine;
  sample groups[GROUPS];
  int64_t lists[MAX_ARGUMENTS][ENTRIES];
  argument arguments[MAX_ARGUMENTS];
} grouped_call;

/* Each list gathers the argument of that name from the groups. */
static void gather(grouped_call *call, int index, form how) {
  const parameter *item = &call->routine->parameters[index];
  char *list = (char *)call->lists[index];
  const int source = sample_index(call->groups, strcmp(item->name, "sizes") ? item->name : "count");
  call->arguments[index].pointer = list;
  if (!is_data(item))
    call->arguments[index].integer = source < 0 ? GROUPS : call->groups->arguments[source].integer;
  for (int g = 0; g < GROUPS && is_data(item); g++) {
    const argument *given = &call->groups[g].arguments[source];
    const buffer *data = &call->groups[g].buffers[source];
    const int64_t bytes = item->table                                    ? SIZE * 8
                          : data->before                                 ? data->bytes
                          : how == FORM_C && strstr(item->name, "trans") ? 4
                                                                         : 8;
    memcpy(list + g * bytes, data->before ? given->pointer : given, bytes);
  }
}

static void try_grouped(const char *name, const char *each, bool half, form how,
                        cushim_handle handle) {
  grouped_call call = {find_routine(name)};
  testing("%s, form %d", name, how);
  for (int g = 0; g < GROUPS; g++) {
    for (;;) { /* cuBLAS groups only real types, and all must agree */
      sample_make(&call.groups[g], find_routine(each),
                  &(sample_rules){2, 9, .count = SIZE, .half = half});
      if (!sample_has(&call.groups[g], "atype") || half ||
          sample_integer(&call.groups[g], "atype") == CUSHIM_R_64F)
        break;
      sample_free(&call.groups[g]);
    }
  }
  for (int i = 0; i < call.routine->count; i++) gather(&call, i, how);

  /* The last entry of each table, moved up by an element, no longer fits. */
  for (int i = 0; i < call.routine->count; i++) {
    if (!call.routine->parameters[i].table) continue;
    char words[40];
    const int64_t size = type_bytes(call.groups->buffers[sample_index(call.groups, "a")].type);
    snprintf(words, sizeof words, "entry %d of %s needs", ENTRIES,
             call.routine->parameters[i].name);
    call.lists[i][ENTRIES - 1] += size;
    REFUSED(how == FORM_C ? CUSHIM_INVALID_VALUE : 7,
            call.routine->forms[how]((void *)&handle, call.arguments, 1), name, words);
    call.lists[i][ENTRIES - 1] -= size;
  }
  for (int g = 0; g < GROUPS; g++) CHECK(sample_matches(&call.groups[g]));

  OK(call.routine->forms[how]((void *)&handle, call.arguments, 1));
  for (int g = 0; g < GROUPS; g++) {
    oracle(&call.groups[g]);
    CHECK(sample_matches(&call.groups[g]));
    sample_free(&call.groups[g]);
  }
}

int main(void) {
  cushim_handle handle;
  silence_errors();
  OK(cushim_create(&handle));
  for (int turn = 0; turn < 10; turn++) {
    try_grouped("cublasSgemmGroupedBatched", "cublasSgemmBatched", false, turn % 2, handle);
    try_grouped("cublasDgemmGroupedBatched", "cublasDgemmBatched", false, turn % 2, handle);
    try_grouped("cublasGemmGroupedBatchedEx", "cublasGemmBatchedEx",
                backend_is("cuda") && turn % 3 == 0, turn % 2, handle);
  }
}
