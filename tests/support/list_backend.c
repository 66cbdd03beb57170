#include "list_backend.h"

#include "backend/givens.h"
#include "backend/startup.h"
#include "check.h"
#include "cpu/arena.h"
#include "cpu_blas.h"

extern const backend_table cpu_backend;
_Thread_local struct list_log list_log;

static void note(char action, cushim_stream stream) {
  if (list_log.action_count == COUNT(list_log.actions) - 1) return;
  list_log.streams[list_log.action_count] = stream;
  list_log.actions[list_log.action_count++] = action;
}

static array lowest(const command *job, command_vector x) {
  return array_at((char *)x.first + (x.inc < 0 ? (job->n - 1) * x.inc * type_bytes(job->type) : 0));
}

static array scalar(const command *job, int i) {
  return array_at(job->scalars_on_device ? job->addresses[i]
                                         : job->values.bytes + i * SCALAR_BYTES);
}

static cushim_status run_plain(const command *job, result_address result) {
  const blas_target *on = &(blas_target){.type = job->type, .result = result};
  const int64_t n = job->n, incx = job->x.inc, incy = job->y.inc;
  const array x = lowest(job, job->x), y = lowest(job, job->y), a = scalar(job, 0),
              b = scalar(job, 1);
  givens rotation = {job->type};
  switch (job->kind) {
  case COMMAND_AXPY: return cpu_axpy(on, &(axpy_args){n, a, x, incx, y, incy});
  case COMMAND_SCAL: return cpu_scal(on, &(scal_args){n, a, x, incx});
  case COMMAND_REAL_SCAL: return cpu_real_scal(on, &(real_scal_args){n, a, x, incx});
  case COMMAND_COPY: return cpu_copy(on, &(copy_args){n, x, incx, y, incy});
  case COMMAND_SWAP: return cpu_swap(on, &(swap_args){n, x, incx, y, incy});
  case COMMAND_FILL: return cpu_copy(on, &(copy_args){n, a, 0, x, incx});
  case COMMAND_REAL_ROT: return cpu_real_rot(on, &(real_rot_args){n, x, incx, y, incy, a, b});
  case COMMAND_COMPLEX_ROT:
    return cpu_complex_rot(on, &(complex_rot_args){n, x, incx, y, incy, a, b});
  case COMMAND_ROTM: return cpu_rotm(on, &(rotm_args){n, x, incx, y, incy, a});
  case COMMAND_DOT: return cpu_dot(on, &(dot_args){n, x, incx, y, incy});
  case COMMAND_DOTC: return cpu_dotc(on, &(dotc_args){n, x, incx, y, incy});
  case COMMAND_NRM2: return cpu_nrm2(on, &(nrm2_args){n, x, incx});
  case COMMAND_ASUM: return cpu_asum(on, &(asum_args){n, x, incx});
  case COMMAND_IAMAX: return cpu_iamax(on, &(iamax_args){n, x, incx});
  case COMMAND_IAMIN: return cpu_iamin(on, &(iamin_args){n, x, incx});
  default:
    for (int i = 0; i < MAX_SCALARS; i++) rotation.scalars[i] = host_view(job->addresses[i]);
    givens_construct(&rotation);
    return CUSHIM_SUCCESS;
  }
}

static cushim_status run_with(command job, const program *given) {
  if (!given) return run_plain(&job, job.result);
  program code;
  scalar_value value;
  const result_address local = {.device = &value, .bytes = SCALAR_BYTES};
  memcpy(&code, given, offsetof(program, leaves) + given->leaf_count * sizeof *given->leaves);
  if (job.kind < COMMAND_DOT) {
    OK(cpu_backend.evaluate(&(blas_target){.program = &code, .result = local}));
    job.addresses[0] = &value;
    return run_plain(&job, local);
  }
  if (job.kind != COMMAND_EVALUATE) {
    OK(run_plain(&job, local));
    code.leaf_codes[code.reduced_leaf].kind = LEAF_ADDRESS;
    code.leaves[code.reduced_leaf].address = &value;
  }
  return cpu_backend.evaluate(&(blas_target){.program = &code, .result = job.result});
}

static cushim_status run_command(const blas_target *target, const command *job) {
  list_log.launches++;
  note('c', target->stream);
  return run_with(*job, target->program);
}

static void run_listed(const command_list *list, const command *listed) {
  command job = *listed;
  if (job.reads_payload) job.x.first = (char *)list->payload + (intptr_t)job.x.first;
  OK(run_with(job, job.program_bytes ? program_of(listed) : NULL));
  list_log.listed_commands++;
}

static cushim_status run_list(const blas_target *target, const command_list *list) {
  CHECK(list->bytes <= LIST_BYTES &&
        (!list->on_host || list->bytes + list->payload_bytes <= CARRIED_LIST_BYTES));
  list_log.launches++;
  list_log.lists++;
  note('L', target->stream);
  for (int64_t at = 0; list->has_plans && at < list->bytes; list_log.listed_commands++) {
    const formula_plan *plan = host_view(list->commands + at);
    OK(cpu_backend.run_formula(target, plan));
    at += listed_plan_bytes(plan);
  }
  for (int64_t at = 0; !list->has_plans && at < list->bytes;) {
    const command *first = host_view(list->commands + at);
    at += (int64_t)sizeof *first + first->program_bytes;
    /* Backwards, so that a pair which is not independent goes wrong. */
    if (first->partner_bytes) run_listed(list, host_view(list->commands + at));
    run_listed(list, first);
    list_log.pairs += first->partner_bytes > 0;
    at += first->partner_bytes;
  }
  return CUSHIM_SUCCESS;
}

static cushim_status record_event(void *event, cushim_stream stream) {
  note('r', stream);
  return cpu_backend.record_event(event, stream);
}

static cushim_status wait_for_event(cushim_stream stream, void *event) {
  note('w', stream);
  return CUSHIM_SUCCESS;
}

static cushim_status describe_context(context *current) {
  current->has_clusters = true;
  return cpu_backend.describe_context(current);
}

cushim_status choose_backend(const backend_table **chosen, int *devices) {
  static backend_table table;
  static blas_table blas;
  table = cpu_backend;
  blas = cpu_blas;
#define AS_COMMAND(family) blas.family = command_##family
  AS_COMMAND(axpy), AS_COMMAND(scal), AS_COMMAND(real_scal), AS_COMMAND(copy), AS_COMMAND(swap);
  AS_COMMAND(real_rot), AS_COMMAND(complex_rot), AS_COMMAND(rotm), AS_COMMAND(rotmg);
  AS_COMMAND(real_rotg), AS_COMMAND(complex_rotg), AS_COMMAND(dot), AS_COMMAND(dotc);
  AS_COMMAND(nrm2), AS_COMMAND(asum), AS_COMMAND(iamax), AS_COMMAND(iamin);
  table.blas = &blas;
  table.evaluate = command_evaluate;
  table.has_kernels = true;
  table.run_command = run_command;
  table.run_list = run_list;
  table.describe_context = describe_context;
  table.record_event = record_event;
  table.wait_for_event = wait_for_event;
  *chosen = &table;
  return table.start(devices);
}
