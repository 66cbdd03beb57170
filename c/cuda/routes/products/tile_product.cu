// Products of the shapes that cuBLAS's large tiles waste, and of triangles and mirrored matrices. A
// block has as many warps down and across as the output calls for, each with a tile of its own.
// Where there are too few blocks, the sums are split and add_partials finishes them.
#include "cuda/routes/products/tile_panels.cuh"
#include "cuda/routes/products/warp_tile.cuh"

namespace {

constexpr int most_warps = 16, most_panels_a_side = 4, stages = 3;
constexpr int64_t most_split_bytes = 24 << 20;

template <class T> constexpr int warp_cols_of = is_complex<T> ? 16 : 32;

struct plan {
  int row_panels, col_panels;              // of a block
  unsigned row_blocks, col_blocks, blocks; // of one entry, or of one split
  int splits, split_length;
  bool has_partials, is_gram;
};

// Element (i, j)'s part of a chunk, with no product for an element that the triangle lacks.
template <class T>
__device__ __noinline__ T exact_sum(const matrix_view &left, const panel<T> &a, const panel<T> &b,
                                    int line, int col, int shift, int steps) {
  T sum = {};
#pragma unroll 1
  for (int l = 0; l < steps; l++) {
    if (left.unit && line == l + shift)
      sum = sum + b.at(col, l);
    else if (has_element(left, line, l + shift))
      sum = plus_product(sum, conjugate_if(left.conjugated, a.at(line, l)), b.at(col, l));
  }
  return sum;
}

// With `is_structured`, the left factor is a triangle or is mirrored.
template <class T, bool is_structured> struct block_job {
  static constexpr int tile_cols = warp_cols_of<T>, chunk = panel<T>::chunk;
  using tile_type = warp_tile<T, panel_lines, tile_cols>;

  const matrix_product &job;
  const plan &how;
  int top, left, entry; // of the block
  int own_row, own_col; // of this warp's tile, within the block
  tile_type tile;

  // `shift` is the chunk's first step less the panel's first row.
  static __device__ __noinline__ void load_across_diagonal(panel<T> &to, const matrix_view &view,
                                                           const T *data, int row, int shift,
                                                           int lines, int steps) {
#pragma unroll 1
    for (int is_after = 0; is_after < 2; is_after++) {
      if ((is_after ? view.above : view.below) == 0) continue;
      const bool reflected = is_after ? view.mirror < 0 : view.mirror > 0;
      const int line_step = reflected ? view.col_step : view.row_step,
                step = reflected ? view.row_step : view.col_step;
      const int gap = reflected || view.unit; // 1 leaves out the diagonal
      panel_loader<T>(data + int64_t{row} * line_step + int64_t{row + shift} * step, line_step,
                      step, lines)
          .template load<true>(to, steps, is_after ? gap - shift : -ANY_DISTANCE,
                               is_after ? ANY_DISTANCE : -gap - shift);
    }
  }

  // The zeros that stand for the other half of a triangle would turn an infinity into NaN.
  __device__ bool add_exactly_unless_finite(const matrix_view &view, const panel<T> &a,
                                            const panel<T> &b, int shift, int steps) {
    const int col = own_col % panel_lines, lane = threadIdx.x % warp;
    T total = {};
#pragma unroll 4
    for (int l = 0; l < steps && lane < min(tile.used_cols, tile_cols); l++)
      total = total + b.at(col + lane, l);
    if (__all_sync(~0U, is_finite(total))) return false;
    tile.each_sum([&](int slot, int index) {
      const wide_number old = tile.sum(slot, index),
                        more = widened(exact_sum(view, a, b, tile.loaded_line(slot),
                                                 col + tile.summed_col(index), shift, steps));
      tile.set_sum(slot, index, wide_of(old.re + more.re, old.im + more.im));
    });
    return true;
  }

  // An element of the left factor near its diagonal, from what its panel holds.
  static __device__ T structured_element(const matrix_view &view, T value, int line, int step) {
    if (!has_element(view, line, step)) return {};
    if (line == step && view.unit) return narrowed<T>(wide_of(1, 0));
    if constexpr (is_complex<T>)
      if (view.hermitian)
        value.im = line == step ? 0 : negated_if(view.mirror * (line - step) > 0, value.im);
    return value;
  }

  __device__ void add_chunk(const panel<T> &a, const panel<T> &b, const product_term &term,
                            int shift, int steps) {
    const matrix_view &view = term.left;
    const bool crosses = is_structured && shift >= 0 && shift < panel_lines;
    bool conjugates = view.conjugated;
    if (is_structured && !crosses) {
      if ((shift > 0 ? view.above : view.below) == 0) return;
      conjugates ^= view.hermitian && view.mirror * shift < 0;
    }
    if (crosses && !view.mirror && add_exactly_unless_finite(view, a, b, shift, min(steps, chunk)))
      return;
    const T *as = &a.at(tile.loaded_line(0), tile.loaded_step()),
            *bs = &b.at(own_col % panel_lines + tile.loaded_line(0), tile.loaded_step());
    constexpr int four_steps = panel<T>::place(0, 4);
    if (steps >= chunk && !crosses) {
      const auto add_all = [&](auto is_whole) {
#pragma unroll
        for (int l = 0; l < chunk / 4; l++)
          tile.template add<is_whole.value>(
              [&](int slot) { return as[l * four_steps + 8 * slot]; }, conjugates,
              [&](int slot) { return bs[l * four_steps + 8 * slot]; }, term.right.conjugated);
      };
      return tile.used_rows > 16 && tile.used_cols > tile_cols - 8 ? add_all(std::true_type{})
                                                                   : add_all(std::false_type{});
    }
#pragma unroll 1
    for (int l = tile.loaded_step(); l - tile.loaded_step() < min(steps, chunk);
         l += 4, as += four_steps, bs += four_steps) {
      const auto left_element = [&](int slot) {
        const T value = l < steps ? as[8 * slot] : T{};
        return crosses ? structured_element(view, value, tile.loaded_line(slot), shift + l) : value;
      };
      tile.template add<false>(
          left_element, conjugates, [&](int slot) { return l < steps ? bs[8 * slot] : T{}; },
          term.right.conjugated);
    }
  }

  // The whole block calls this. Warp i fills panel i, and later chunks load while one is summed.
  __device__ void add_term(const product_term &term, int first, int end, bool has_tile) {
    if (is_structured && term.left.below == 0) first = max(first, top);
    if (is_structured && term.left.above == 0) end = min(end, top + how.row_panels * panel_lines);
    const int which = threadIdx.x / warp, count = how.row_panels + how.col_panels;
    const bool is_left = which < how.row_panels, shares_panels = how.is_gram && top == left;
    const int line =
        is_left ? top + which * panel_lines : left + (which - how.row_panels) * panel_lines;
    const int lines = which >= count || (shares_panels && !is_left)
                          ? 0
                          : int(is_left ? job.rows : job.cols) - line;
    const matrix_view &view = is_left ? term.left : term.right;
    const auto loader_from = [&](int step) {
      const bool swaps = !is_left || (is_structured && view.mirror * (line - step) > 0);
      const int line_step = swaps ? view.col_step : view.row_step,
                sum_step = swaps ? view.row_step : view.col_step;
      return panel_loader<T>(entry_of<T>(view, entry) + int64_t{line} * line_step +
                                 int64_t{step} * sum_step,
                             line_step, sum_step, lines);
    };
    panel_loader<T> loader = loader_from(first);
    auto *panels = reinterpret_cast<panel<T> *>(dynamic_shared);
    const int own_right = (shares_panels ? 0 : how.row_panels) + own_col / panel_lines;
#pragma unroll 1
    for (int next = first - (stages - 1) * chunk, summed = count, loaded = 0; next < end;
         next += chunk) {
      __pipeline_wait_prior(stages - 2);
      if (next >= first) __syncthreads();
      if (const int ahead = next + (stages - 1) * chunk; ahead < end && loader.lines > 0) {
        const int shift = is_structured && is_left ? ahead - line : -1;
        if (shift == panel_lines) loader = loader_from(ahead);
        if (shift >= 0 && shift < panel_lines)
          load_across_diagonal(panels[loaded + which], view, entry_of<T>(view, entry), line, shift,
                               loader.lines, end - ahead);
        else if (!is_structured || (shift < 0 ? view.below : view.above) != 0)
          loader.load(panels[loaded + which], end - ahead);
      }
      __pipeline_commit();
      if (next >= first && has_tile)
        add_chunk(panels[summed + own_row / panel_lines], panels[summed + own_right], term,
                  next - top - own_row, end - next);
      loaded = summed;
      summed = summed + count == stages * count ? 0 : summed + count;
    }
  }

  // `data` is the output, or a partial sum that has its shape.
  template <bool is_whole>
  __device__ void store(T *data, int64_t row_step, int64_t col_step, T factor,
                        const output_rule<T> &rule) {
    constexpr int together = sizeof(T) == 16 ? 1 : 2; // columns whose old values are loaded at once
    const int i = top + own_row + tile.loaded_line(0), j = left + own_col + tile.summed_col(0);
    const int rows = job.rows - i, cols = job.cols - j;
    const int least = job.out.above == 0 ? j - i : INT_MIN,
              greatest = job.out.below == 0 ? j - i : INT_MAX;
    const auto exists = [&](int down, int across) {
      return is_whole ||
             (down < rows && across < cols && down - across >= least && down - across <= greatest);
    };
    data += i * row_step + j * col_step;
#pragma unroll
    for (int first = 0; first < tile_cols / 4; first += 2 * together) {
      if (!is_whole && tile.col_offset(first) >= tile.used_cols) break;
      T old[2 * together][tile_type::row_slots];
      const auto each_element = [&](auto work) {
#pragma unroll
        for (int index = first; index < first + 2 * together; index++) {
          T *address = data + tile.col_offset(index) * col_step;
#pragma unroll
          for (int slot = 0; slot < tile.row_slots; slot++, address += 8 * row_step)
            if (exists(8 * slot, tile.col_offset(index)))
              work(*address, old[index - first][slot], slot, index);
        }
      };
      if (rule.reads) each_element([&](const T &element, T &kept, int, int) { kept = element; });
      each_element([&](T &element, T kept, int slot, int index) {
        element = rule.result(times(factor, narrowed<T>(tile.sum(slot, index))), kept,
                              !is_whole && i + 8 * slot == j + tile.col_offset(index));
      });
    }
  }
};

// The block's row and column among the blocks.
inline __device__ void locate_block(const matrix_product &job, const plan &how, int &row,
                                    int &col) {
  const unsigned place = blockIdx.x % how.blocks;
  if (job.out.below == 0) {
    square_of_triangle(place, col, row);
  } else if (job.out.above == 0) {
    square_of_triangle(place, col, row);
    row = how.row_blocks - 1 - row, col = how.row_blocks - 1 - col;
  } else if (how.col_blocks <= min(how.row_blocks, 16U)) {
    // Neighbouring blocks share the larger factor.
    row = place / how.col_blocks, col = place % how.col_blocks;
  } else {
    row = place % how.row_blocks, col = place / how.row_blocks;
  }
  // The longest rows of a triangle start first.
  if (job.terms->left.above == 0) row = how.row_blocks - 1 - row;
}

template <class T, bool is_structured>
__global__ void __launch_bounds__(most_warps *warp)
    multiply(IN_PLACE matrix_product job, IN_PLACE plan how, T *partials) {
  constexpr int tile_cols = warp_cols_of<T>;
  const int own_warp = threadIdx.x / warp, layer = blockIdx.x / how.blocks,
            split = how.has_partials ? layer : 0;
  int row, col;
  locate_block(job, how, row, col);
  block_job<T, is_structured> block = {job,
                                       how,
                                       row * how.row_panels * panel_lines,
                                       col * how.col_panels * panel_lines,
                                       layer - split,
                                       own_warp % how.row_panels * panel_lines,
                                       own_warp / how.row_panels * tile_cols};
  const int i = block.top + block.own_row, j = block.left + block.own_col;
  block.tile.used_rows = job.rows - i;
  block.tile.used_cols = job.cols - j;
  const bool has_tile = block.own_col < how.col_panels * panel_lines && i < job.rows &&
                        j < job.cols && has_element(job.out, i / panel_lines, j / panel_lines);
  wait_for_previous_kernel();

  const int first = split * how.split_length, end = min(first + how.split_length, int(job.inner));
#pragma unroll 1
  for (int t = 0; t < (is_structured ? 1 : job.term_count) && !is_zero(last_factor<T>(job)); t++) {
    if (t == 1) {
      __syncthreads();
      block.tile.prepare_second_term(job);
    }
    block.add_term(job.terms[t], first, end, has_tile);
  }

  output_rule<T> rule(job);
  if (!has_tile || rule.is_idle) return;
  rule.reads &= !how.has_partials;
  T *out =
      how.has_partials ? partials + split * job.rows * job.cols : entry_of<T>(job.out, block.entry);
  const int64_t row_step = how.has_partials ? 1 : job.out.row_step,
                col_step = how.has_partials ? job.rows : job.out.col_step;
  const T scale = how.has_partials ? narrowed<T>(wide_of(1, 0)) : last_factor<T>(job);
  const bool meets_diagonal =
      (job.out.below == 0 || job.out.above == 0) && j / panel_lines == i / panel_lines;
  rule.hermitian &= !how.has_partials;
  if (block.tile.used_rows >= panel_lines && block.tile.used_cols >= tile_cols && !meets_diagonal)
    block.template store<true>(out, row_step, col_step, scale, rule);
  else
    block.template store<false>(out, row_step, col_step, scale, rule);
}

// There is a warp for each tile, and one for each panel.
int warps_of(const matrix_product &job, int64_t row_panels, int64_t col_panels) {
  const int64_t tiles = row_panels * divide_up(smaller(job.cols, col_panels * panel_lines),
                                               type_is_complex(job.type) ? 16 : 32);
  return larger(tiles, row_panels + col_panels);
}

// A block spans a short side if it can, so that the factor along the long side is read once.
void choose_panels(const matrix_product &job, plan &how) {
  const int64_t row_panels = divide_up(job.rows, panel_lines),
                col_panels = divide_up(job.cols, panel_lines);
  const int most =
      type_is_complex(job.type) && smaller(row_panels, col_panels) > 2 && !is_in_place(&job)
          ? 2
          : most_panels_a_side;
  const auto along = [&](int64_t panels, int64_t others) {
    return panels <= most ? panels : others == 1 || (others > most && job.inner >= 512) ? most : 2;
  };
  how.row_panels = along(row_panels, col_panels);
  how.col_panels = along(col_panels, row_panels);
  while (warps_of(job, how.row_panels, how.col_panels) > most_warps) how.col_panels--;
  if (!is_general(&job.out)) how.row_panels = how.col_panels;
}

plan plan_for(const blas_target *target, const matrix_product &job) {
  plan how;
  choose_panels(job, how);
  how.row_blocks = divide_up(job.rows, how.row_panels * panel_lines);
  how.col_blocks = divide_up(job.cols, how.col_panels * panel_lines);
  const int64_t blocks = is_general(&job.out) ? int64_t{how.row_blocks} * how.col_blocks
                                              : int64_t{how.row_blocks} * (how.row_blocks + 1) / 2;
  how.blocks = blocks;
  how.is_gram = is_gram(&job) && is_single(&job) && how.row_panels == how.col_panels;
  // Whole waves of blocks leave no multiprocessor idle. A triangle's blocks are uneven, and need
  // more.
  const int64_t by_memory = target->context->most_shared_bytes /
                            (stages * (how.row_panels + how.col_panels) * sizeof(panel<float>));
  const int64_t wave =
      target->context->multiprocessors *
      smaller(by_memory, most_warps / warps_of(job, how.row_panels, how.col_panels));
  const int64_t waves = is_triangle(&job.terms->left) ? 6 : 8 * blocks > wave ? 3 : 1;
  const int64_t wanted =
      is_single(&job) ? smaller(waves * wave / blocks,
                                most_split_bytes / (job.rows * job.cols * type_bytes(job.type)))
                      : 1;
  how.split_length = larger(divide_up(job.inner, larger(wanted, 1) * panel_lines), 4) * panel_lines;
  how.splits = divide_up(job.inner, how.split_length);
  // A block that has all the rows has read its columns before it overwrites them.
  how.has_partials = how.splits > 1 || (is_in_place(&job) && how.row_blocks > 1);
  return how;
}

bool fits(const matrix_product *job) {
  const matrix_view &left = job->terms->left;
  for (const product_term *term = job->terms; term < job->terms + job->term_count; term++)
    if (!steps_fit_int(term->left, panel_lines) || !steps_fit_int(term->right, panel_lines))
      return false;
  const double elements = double(job->rows + panel_lines) * (job->cols + panel_lines) * job->count;
  return multiplies(job) && !job->solves && !left.packing && !job->out.packing && !left.is_band &&
         !is_diagonal(&left) && is_general(&job->terms->right) && elements < 0x1p40 &&
         (!is_in_place(job) || job->rows <= most_panels_a_side * panel_lines ||
          job->rows * job->cols * type_bytes(job->type) <= most_split_bytes);
}

int64_t scratch_bytes(const blas_target *target, const matrix_product *job) {
  const plan how = plan_for(target, *job);
  return how.has_partials ? job->rows * job->cols * how.splits * type_bytes(job->type) : 0;
}

cushim_status run(const blas_target *target, const matrix_product *job, void *partials) {
  const plan how = plan_for(target, *job);
  TRY(with_type(job->type, [&](auto element) {
    using T = decltype(element);
    const int64_t used_stages = smaller(stages, divide_up(job->inner, panel<T>::chunk));
    return launch_route(target,
                        is_general(&job->terms->left) ? multiply<T, false> : multiply<T, true>,
                        int64_t{how.blocks} * how.splits * job->count,
                        warps_of(*job, how.row_panels, how.col_panels) * warp,
                        used_stages * (how.row_panels + how.col_panels) * sizeof(panel<T>), *job,
                        how, static_cast<T *>(partials));
  }));
  return partials ? add_partials(target, job, partials, how.splits) : CUSHIM_SUCCESS;
}

} // namespace

const route tile_route = {"tile_product", fits, scratch_bytes, run};
