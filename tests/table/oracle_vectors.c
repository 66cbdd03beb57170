/* Level 1. */
#include "oracle.h"

#define X(i) sample_get(call, "x", position(i, INTEGER("n"), INTEGER("incx")))
#define Y(i) sample_get(call, "y", position(i, INTEGER("n"), INTEGER("incy")))
#define SET_X(i, value) sample_set(call, "x", position(i, INTEGER("n"), INTEGER("incx")), value)
#define SET_Y(i, value) sample_set(call, "y", position(i, INTEGER("n"), INTEGER("incy")), value)

static long double magnitude(number x) { return fabsl(creall(x)) + fabsl(cimagl(x)); }

static void dot(sample *call) {
  number sum = 0;
  EACH(i, INTEGER("n")) sum += (is(call, "dotc") ? conjl(X(i)) : X(i)) * Y(i);
  SET("result", sum);
}

static void nrm2(sample *call) {
  long double sum = 0;
  EACH(i, INTEGER("n")) sum += powl(creall(X(i)), 2) + powl(cimagl(X(i)), 2);
  SET("result", sqrtl(sum));
}

static void asum(sample *call) {
  long double sum = 0;
  EACH(i, INTEGER("incx") > 0 ? INTEGER("n") : 0) sum += magnitude(X(i));
  SET("result", sum);
}

static void extreme(sample *call) {
  int64_t best = -1;
  EACH(i, INTEGER("incx") > 0 ? INTEGER("n") : 0) {
    if (best < 0 || (is(call, "iamax") ? magnitude(X(i)) > magnitude(X(best))
                                       : magnitude(X(i)) < magnitude(X(best))))
      best = i;
  }
  SET("result", best + 1);
}

static void axpy(sample *call) {
  EACH(i, GET("alpha") == 0 ? 0 : INTEGER("n")) SET_Y(i, Y(i) + GET("alpha") * X(i));
}

static void scal(sample *call) {
  EACH(i, INTEGER("incx") > 0 ? INTEGER("n") : 0) SET_X(i, GET("alpha") * X(i));
}

static void copy(sample *call) { EACH(i, INTEGER("n")) SET_Y(i, X(i)); }

static void transform(sample *call, number xx, number xy, number yx, number yy) {
  EACH(i, INTEGER("n")) {
    const number x = X(i), y = Y(i);
    SET_X(i, xx * x + xy * y);
    SET_Y(i, yx * x + yy * y);
  }
}

static void swap(sample *call) { transform(call, 0, 1, 1, 0); }
static void rot(sample *call) { transform(call, GET("c"), GET("s"), -conjl(GET("s")), GET("c")); }

static void rotm(sample *call) {
  number h[5];
  EACH(i, 5) h[i] = sample_get(call, "param", i);
  if (h[0] == -1) transform(call, h[1], h[3], h[2], h[4]);
  if (h[0] == 0) transform(call, 1, h[3], h[2], 1);
  if (h[0] == 1) transform(call, h[1], 1, -1, h[4]);
}

static void real_rotg(sample *call) {
  const long double a = creall(GET("a")), b = creall(GET("b"));
  const long double r = copysignl(hypotl(a, b), fabsl(a) > fabsl(b) ? a : b);
  const long double c = r == 0 ? 1 : a / r, s = r == 0 ? 0 : b / r;
  SET("a", r);
  SET("b", r == 0 ? 0 : fabsl(a) > fabsl(b) ? s : c == 0 ? 1 : 1 / c);
  SET("c", c);
  SET("s", s);
}

static void complex_rotg(sample *call) {
  const number a = GET("a"), b = GET("b"), phase = a == 0 ? 1 : a / cabsl(a);
  const long double norm = hypotl(cabsl(a), cabsl(b));
  SET("a", phase * norm);
  SET("c", b == 0 ? 1 : cabsl(a) / norm);
  SET("s", b == 0 ? 0 : phase * conjl(b) / norm);
}

/* For weights near 1, which need no rescaling. */
static void rotmg(sample *call) {
  const long double d1 = creall(GET("d1")), d2 = creall(GET("d2"));
  const long double x1 = creall(GET("x1")), y1 = creall(GET("y1"));
  if (d2 * y1 == 0) {
    SET("param", -2);
    return;
  }
  const bool x_leads = d1 * x1 * x1 > d2 * y1 * y1;
  const long double first = x_leads ? -y1 / x1 : d1 * x1 / (d2 * y1);
  const long double second = x_leads ? d2 * y1 / (d1 * x1) : x1 / y1;
  const long double growth = 1 + fabsl(first * second);
  SET("param", !x_leads);
  sample_set(call, "param", x_leads ? 2 : 1, first);
  sample_set(call, "param", x_leads ? 3 : 4, second);
  SET("d1", (x_leads ? d1 : d2) / growth);
  SET("d2", (x_leads ? d2 : d1) / growth);
  SET("x1", (x_leads ? x1 : y1) * growth);
}

static void choose_flag(sample *call) { SET("param", random_between(-2, 1)); }

static void choose_weights(sample *call) {
  SET("d1", 1.5 + random_signed());
  SET("d2", 1.5 + random_signed());
  SET("x1", 1.5 + random_signed());
}

const definition vector_definitions[] = {{"dot dotc ", dot},
                                         {"nrm2 ", nrm2},
                                         {"asum ", asum},
                                         {"iamax iamin ", extreme},
                                         {"axpy ", axpy},
                                         {"scal real_scal ", scal},
                                         {"copy ", copy},
                                         {"swap ", swap},
                                         {"real_rot complex_rot ", rot},
                                         {"real_rotg ", real_rotg},
                                         {"complex_rotg ", complex_rotg},
                                         {"rotm ", rotm, choose_flag},
                                         {"rotmg ", rotmg, choose_weights},
                                         {NULL}};
