// Independent work overlaps, conflicts wait on the device, and foreign streams and memory take
// part.
#include "gate.cuh"

#include <initializer_list>
#include <unistd.h>

namespace {

constexpr int side = 64;
const double one = 1, two = 2;
cushim_handle handle;

void scale_block(cushim_stream stream, double *block, int rows, int cols) {
  OK(cushim_set_stream(handle, stream));
  OK(cushim_dgemm(handle, CUSHIM_OP_N, CUSHIM_OP_N, rows, cols, 0, &one, nullptr, rows, nullptr, 1,
                  &two, block, side));
}

// With `hold` null this only loads the kernels, which would otherwise wait for the gate.
void disjoint_then_shared(gate *hold, cushim_stream held, cushim_stream other, int second_at,
                          int rows, int cols) {
  double *a = device_filled(side * side, 1);
  OK(cushim_device_synchronize());
  if (hold) hold->close(held);
  scale_block(held, a, rows, cols);
  scale_block(other, a + second_at, rows, cols);
  OK(cushim_stream_synchronize(other));

  OK(cushim_daxpy(handle, 1, &one, a, 1, a + second_at, 1));
  if (hold) {
    usleep(20000);
    CHECK(cushim_stream_query(other) == CUSHIM_NOT_READY);
    hold->open();
  }
  CHECK(device_value(a + second_at) == 4);
  OK(cushim_free(a));
}

void foreign_stream_destroyed_with_work_queued(gate *hold, cushim_stream own) {
  double *x = nullptr, sum = 0;
  const double fives[] = {5, 5};
  cudaStream_t foreign;
  OK(cudaMallocAsync(&x, sizeof fives, nullptr));
  OK(cushim_set_vector(2, 8, fives, 1, x, 1));
  for (int turn = 0; turn < 3; turn++) {
    OK(cudaStreamCreateWithFlags(&foreign, cudaStreamNonBlocking));
    if (hold && turn == 0) hold->close(foreign);
    OK(cushim_set_stream(handle, foreign));
    OK(turn == 1 ? cushim_daxpy(handle, 1, &one, x, 1, x + 1, 1)
                 : cushim_dscal(handle, 1, &two, x, 1));
    OK(cudaStreamDestroy(foreign));
  }
  if (hold) hold->open();
  OK(cushim_set_stream(handle, own));
  OK(cushim_dasum(handle, 2, x, 1, &sum));
  CHECK(sum == 35);
  OK(cushim_free(x));
}

} // namespace

int main() {
  require_gpu();
  gate hold;
  cushim_stream first, second;
  OK(cushim_create(&handle));
  OK(cushim_stream_create(&first));
  OK(cushim_stream_create(&second));
  for (gate *closed : {static_cast<gate *>(nullptr), &hold}) {
    disjoint_then_shared(closed, first, second, side, side, 1);            // columns
    disjoint_then_shared(closed, first, second, side / 2, side / 2, side); // upper and lower half
    disjoint_then_shared(closed, first, second, 1, 1, side);               // rows
    foreign_stream_destroyed_with_work_queued(closed, first);
  }
}
