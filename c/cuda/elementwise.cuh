// What each elementwise routine does to one pair of elements. `load` reads the coefficients, and
// says whether there is anything to do.
#pragma once

#include "cuda/numbers.cuh"

// A scalar argument: on the device, or carried from the host in the launch.
template <class T> struct coefficient {
  const T *address;
  T value;

  static coefficient from(const array &given, bool on_device) {
    const T *data = static_cast<const T *>(given.data);
    return on_device ? coefficient{data, {}} : coefficient{nullptr, *data};
  }

  __device__ void load() {
    if (address) value = *address;
  }
};

template <bool x_in, bool x_out, bool y_in, bool y_out> struct touches {
  static constexpr bool reads_x = x_in, writes_x = x_out, reads_y = y_in, writes_y = y_out;
};

template <class T> struct add_scaled : touches<true, false, true, true> {
  coefficient<T> alpha;
  __device__ bool load() {
    alpha.load();
    return !is_zero(alpha.value);
  }
  __device__ void apply(T &x, T &y) const { y = y + alpha.value * x; }
};

template <class T, class Factor> struct scale : touches<true, true, false, false> {
  coefficient<Factor> alpha;
  __device__ bool load() {
    alpha.load();
    return true;
  }
  __device__ void apply(T &x, T &) const { x = alpha.value * x; }
};

template <class T, bool both_ways> struct exchange : touches<true, both_ways, both_ways, true> {
  __device__ bool load() { return true; }
  __device__ void apply(T &x, T &y) const {
    const T old_x = x;
    x = y;
    y = old_x;
  }
};

template <class T, class Sine> struct rotate : touches<true, true, true, true> {
  coefficient<real_of<T>> c;
  coefficient<Sine> s;
  __device__ bool load() {
    c.load();
    s.load();
    return true;
  }
  __device__ void apply(T &x, T &y) const {
    const T old_x = x;
    x = c.value * x + s.value * y;
    y = c.value * y - conjugate(s.value) * old_x;
  }
};

template <class T> struct modified_rotate : touches<true, true, true, true> {
  struct parameters {
    T flag, xx, yx, xy, yy;
  };
  coefficient<parameters> given;
  // The flag says which entries of the matrix are implied.
  __device__ bool load() {
    given.load();
    parameters &h = given.value;
    if (h.flag == 0) h.xx = h.yy = 1;
    if (h.flag > 0) h = {h.flag, h.xx, -1, 1, h.yy};
    return h.flag != -2;
  }
  __device__ void apply(T &x, T &y) const {
    const parameters &h = given.value;
    const T old_x = x;
    x = h.xx * x + h.xy * y;
    y = h.yx * old_x + h.yy * y;
  }
};
