// The shared memory of tile_product.cu. A panel is 32 rows of the left factor, or 32 columns of the
// right one, over a chunk of the sum. One warp fills it, and several read it.
#pragma once

#include "cuda/routes/route.cuh"

constexpr int panel_lines = 32, chunk_bytes = 128;

template <class T> struct panel {
  static constexpr int chunk = chunk_bytes / sizeof(T), ld = panel_lines + 32 / sizeof(T);
  T elements[chunk * ld];

  // This skew leaves no bank conflict when a warp writes along either direction, or reads a slot.
  static constexpr __device__ int place(int line, int step) { return step * ld + step / 4 + line; }
  __device__ const T &at(int line, int step) const { return elements[place(line, step)]; }
};

// One lane's part in filling a panel, chunk after chunk. The lanes lie along whichever of the lines
// and the steps are contiguous, and each makes `chunk` copies along the other.
template <class T> struct panel_loader {
  static constexpr int chunk = panel<T>::chunk, together = warp / chunk;
  const T *next;
  int copy_step, chunk_step, lines;
  bool lanes_are_lines;

  __device__ int own_line() const {
    return lanes_are_lines ? threadIdx.x % warp : threadIdx.x % warp / chunk;
  }
  __device__ int own_step() const { return lanes_are_lines ? 0 : threadIdx.x % chunk; }

  __device__ panel_loader(const T *corner, int line_step, int step, int lines)
      : chunk_step(chunk * step), lines(lines),
        lanes_are_lines(abs(line_step) <= abs(step) && lines > 1) {
    next = corner + int64_t{own_line()} * line_step + int64_t{own_step()} * step;
    copy_step = lanes_are_lines ? step : together * line_step;
  }

  // With `is_cut`, it copies only the elements whose step less their line is in [least, greatest].
  template <bool is_cut = false>
  __device__ void load(panel<T> &to, int steps, int least = 0, int greatest = 0) {
    T *first = to.elements + to.place(own_line(), own_step());
    const int own = own_step() - own_line();
    if (lanes_are_lines) {
      const int count = own_line() < lines ? steps : 0;
#pragma unroll
      for (int l = 0; l < chunk; l++)
        if (l < count && (!is_cut || (l >= least - own && l <= greatest - own)))
          copy_async(first + to.place(0, l), next + int64_t{l} * copy_step);
    } else {
      const int count = own_step() < steps ? lines - own_line() : 0;
#pragma unroll
      for (int copy = 0; copy < chunk; copy++) {
        const int line = copy * together;
        if (line < count && (!is_cut || (line <= own - least && line >= own - greatest)))
          copy_async(first + line, next + int64_t{copy} * copy_step);
      }
    }
    next += chunk_step;
  }
};
