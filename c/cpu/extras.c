#include "cpu/extras.h"

#include "cpu/cblas_support.h"
#include "cpu/elements.h"

cushim_status cpu_evaluate(const blas_target *target) {
  const program *code = target->program;
  wide_number values[MAX_LEAVES] = {{0}};
  for (int i = 0; i < code->leaf_count; i++) {
    union leaf leaf = code->leaves[i];
    if (code->leaf_codes[i].kind == LEAF_ADDRESS) leaf.address = host_view(leaf.address);
    values[i] = leaf_value(code->leaf_codes[i], leaf);
  }
  result_deliver_number(result_on_host(target), code->stored_type, program_run(code, values));
  return CUSHIM_SUCCESS;
}

cushim_status cpu_dot_accumulate(const blas_target *target, const dot_accumulate_args *args) {
  const element_type type = target->type;
  double complex total = element_read(type, host_view(args->total.data));
  scalar_value dot;
  blas_target single = *target;
  single.result = (result_address){.device = &dot, .bytes = (int)type_bytes(type)};
  for (int64_t j = 0; j < args->count; j++) {
    TRY(cpu_dotc(&single,
                 &(dotc_args){args->n, strided_entry(type, &args->x, args->stride_x, j), args->incx,
                              strided_entry(type, &args->y, args->stride_y, j), args->incy}));
    total += element_read(type, &dot);
    if (args->each.data)
      memcpy(element_at(type, &args->each, args->inc_each, args->count, j), &dot, type_bytes(type));
  }
  result_deliver_number(result_on_host(target), type, wide_of(creal(total), cimag(total)));
  return CUSHIM_SUCCESS;
}

cushim_status cpu_add_squares(const blas_target *target, const add_squares_args *args) {
  const element_type type = target->type, real = real_type(type);
  const int64_t size = type_bytes(type), real_size = type_bytes(real);
  const char *term = host_view(args->terms);
  char *c = host_view(args->c);
  for (int64_t column = 0; column < args->n * args->count; column++) {
    char *sum = c + column % args->n * args->ldc * real_size;
    for (int64_t i = 0; i < args->m; i++, term += size, sum += real_size) {
      const wide_number z = wide_read(type, term);
      wide_write(real, sum, wide_of(wide_read(real, sum).re + z.re * z.re + z.im * z.im, 0));
    }
  }
  return CUSHIM_SUCCESS;
}
